"""What both environments share: episodes, tasks, seeding and the SQL sandbox."""

from importlib.metadata import version

__version__ = version("openenv-dataops-env")
