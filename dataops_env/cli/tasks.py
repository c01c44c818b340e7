"""`dataops tasks`."""


def tasks() -> None:
    """List the tasks."""
    from dataops_env.catalog import build_catalog

    for task in build_catalog().tasks:
        print(task.id)
