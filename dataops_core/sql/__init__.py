"""The SQL sandbox: SQLite databases on which an agent's statements run safely and repeatably."""

from dataops_core.sql.database import Change, Database
from dataops_core.sql.helpers import HELPERS, helper_help
from dataops_core.sql.results import RowLimit, Rows, render_rows, rows_shown
from dataops_core.sql.syntax import MAX_SQL_CHARS, quote_name, quote_text

__all__ = [
    "HELPERS",
    "MAX_SQL_CHARS",
    "Change",
    "Database",
    "RowLimit",
    "Rows",
    "helper_help",
    "quote_name",
    "quote_text",
    "render_rows",
    "rows_shown",
]
