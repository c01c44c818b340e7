"""The memory of the engine's tables, and whose it is. It lies in another process than theirs."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from dataops_core.engines.duckdb.tables import Shape

# Fitted to the resident memory of DuckDB's process, on the built-in projects.
_BYTES_A_COLUMN = 3500
_BYTES_A_CELL = 17


@dataclass(slots=True, eq=False)
class Account:
    # Of the tables that were built for it, and that the engine still holds.
    bytes: int = 0


current: ContextVar[Account | None] = ContextVar("account", default=None)


@contextmanager
def charged_to(account: Account) -> Iterator[None]:
    token = current.set(account)
    try:
        yield
    finally:
        current.reset(token)


def bytes_of(shape: Shape) -> int:
    return len(shape.columns) * (_BYTES_A_COLUMN + _BYTES_A_CELL * shape.row_count)
