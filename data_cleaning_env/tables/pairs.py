"""A dirty table and its clean twin, as one instance."""

from collections.abc import Sequence

from data_cleaning_env.instance import Cell, CellError, Instance, Row
from data_cleaning_env.tables.sheet import Sheet
from dataops_core.errors import UsageError

_DESCRIPTION = (
    "Some cells of this table are wrong. Work out what each column should hold, and mend them. "
    "Every record is a real one: delete none, and mark none as a duplicate."
)


def pair_instance(dirty: Sheet, clean: Sheet, notes: str) -> Instance:
    """Rows and columns match by position. Each column with errors is one kind of error."""
    if dirty.shape != clean.shape:
        raise UsageError(
            f"The dirty table has {dirty.shape}, but the clean one has {clean.shape}. "
            "A pair matches by position, so both need the same shape."
        )
    errors = _differences(dirty, clean.rows)
    # JSON objects have no fixed order of keys, and a spreadsheet's columns are easily moved.
    if dirty.columns != clean.columns and set(dirty.columns) == set(clean.columns):
        order = [clean.columns.index(name) for name in dirty.columns]
        by_name = _differences(dirty, [[row[at] for at in order] for row in clean.rows])
        errors = min(errors, by_name, key=len)
    if not errors:
        raise UsageError(
            "The dirty and the clean table hold the same values, so there is nothing to fix. "
            "To have dirt injected, give the clean table alone."
        )
    return Instance(dirty.columns, dirty.rows, errors, _DESCRIPTION, notes)


def _differences(dirty: Sheet, clean_rows: Sequence[Row]) -> dict[Cell, CellError]:
    return {
        (position, column): CellError(truth, dirty.columns[column])
        for position, (row, clean_row) in enumerate(zip(dirty.rows, clean_rows, strict=True))
        for column, truth in enumerate(clean_row)
        if truth != row[column]
    }
