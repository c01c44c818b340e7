"""The caps on the engine's process, and what it answers when a statement fails."""

from dataclasses import dataclass

MAX_SQL_CHARS = 200_000
MEMORY_BYTES = 1024**3
# CPU time of one statement, unless the caller sets a lower limit.
STATEMENT_SECONDS = 30.0
# Tables are kept until they hold this many cells, or are this many. Any can be built again.
CACHED_CELLS = 12_000_000
CACHED_TABLES = 1_000

TOO_SLOW = "It was stopped: it takes too long."
OUT_OF_MEMORY = f"It was stopped: it needs more than {MEMORY_BYTES // 1024**2:,} MiB."
CRASHED = "It was stopped: it needs too much memory, or meets a fault in DuckDB."


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    # Out of memory, or a fault inside DuckDB: the process is not to be used again.
    fatal: bool = False
