"""The SQL sandbox: SQLite databases on which an agent's statements run safely and repeatably."""

from dataops_core.engines.sqlite.changes import Change
from dataops_core.engines.sqlite.database import Database
from dataops_core.engines.sqlite.helpers import HELPERS, helper_help
from dataops_core.engines.sqlite.syntax import MAX_SQL_CHARS

__all__ = [
    "HELPERS",
    "MAX_SQL_CHARS",
    "Change",
    "Database",
    "helper_help",
]
