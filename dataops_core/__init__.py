"""What every environment shares: episodes, tasks, families, seeding and the SQL engines."""

from importlib.metadata import version

__version__ = version("openenv-dataops-env")
