"""How large a user's table may be."""

from dataops_core.errors import UsageError

MOST_ROWS = 100_000
MOST_COLUMNS = 500
MOST_CELLS = 5_000_000
MOST_RECORD_CHARS = 100_000
MOST_FILE_BYTES = 100 * 2**20


def past_limit(most: int, things: str) -> UsageError:
    return UsageError(f"it has more than {most:,} {things}, which is the limit. Use a part of it.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise past_limit(MOST_ROWS, "rows")
    if columns > MOST_COLUMNS:
        raise past_limit(MOST_COLUMNS, "columns")
    if rows * columns > MOST_CELLS:
        raise past_limit(MOST_CELLS, "cells")
