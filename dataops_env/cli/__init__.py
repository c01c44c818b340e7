"""The `dataops` command. Each subcommand imports its heavy libraries only when it runs."""

from dataops_env.cli.errors import new_app
from dataops_env.cli.tasks import tasks

app = new_app("Data cleaning and pipeline debugging environments for agents.")
app.command()(tasks)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    app(prog_name="dataops")
