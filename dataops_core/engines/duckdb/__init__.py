"""DuckDB, confined: tables that are built on demand in a process with caps on memory and time."""

from dataops_core.engines.duckdb.accounts import Account, charged_to
from dataops_core.engines.duckdb.comparison import Difference, difference, digest
from dataops_core.engines.duckdb.engine import BuildError, Runaway, engine
from dataops_core.engines.duckdb.policy import folded
from dataops_core.engines.duckdb.tables import Results, Shape, Table

__all__ = [
    "Account",
    "BuildError",
    "Difference",
    "Results",
    "Runaway",
    "Shape",
    "Table",
    "charged_to",
    "difference",
    "digest",
    "engine",
    "folded",
]
