"""The caps on the engine's process, and what it answers when a statement fails."""

from dataclasses import dataclass

from dataops_core import clock

MAX_SQL_CHARS = 200_000
MEMORY_BYTES = 1024**3
# CPU time of one statement, unless the caller sets a lower limit.
STATEMENT_SECONDS = 30.0
# Tables are kept until they hold this much. Any can be built again.
CACHED_BYTES = MEMORY_BYTES // 2

TOO_SLOW = clock.TimedOut.CAUSE
OUT_OF_MEMORY = f"{clock.OutOfMemory.CAUSE} It needs more than {MEMORY_BYTES // 1024**2:,} MiB."
CRASHED = f"{clock.Crashed.CAUSE} It needs too much memory, or meets a fault in DuckDB."


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    # Out of memory, or a fault inside DuckDB: the process is not to be used again.
    fatal: bool = False
