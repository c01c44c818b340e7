"""The public imports of the SQLite sandbox. The code is in `dataops_core.engines`."""

from dataops_core.engines.quoting import quote_name, quote_text
from dataops_core.engines.results import RowLimit, Rows, render_rows, rows_shown
from dataops_core.engines.sqlite.changes import Change
from dataops_core.engines.sqlite.database import Database
from dataops_core.engines.sqlite.helpers import HELPERS, helper_help
from dataops_core.engines.sqlite.syntax import MAX_SQL_CHARS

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
