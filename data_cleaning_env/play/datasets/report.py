"""What a statement wrote, in words and with a few samples."""

from collections.abc import Iterator

from data_cleaning_env.play.queries import spread
from data_cleaning_env.records.dataset import DatasetInstance, DataTable, Value
from data_cleaning_env.records.display import counted, quoted, rows_text, shortened
from dataops_core.engines.results import Row
from dataops_core.engines.sqlite.workspace import Writes

_SAMPLE_CHARS = 2_000


def report(instance: DatasetInstance, writes: Writes) -> tuple[str, str]:
    """A message and its detail. A statement writes to one table only."""
    if writes.scratch_message:
        return f"{writes.scratch_message}.", ""
    if not writes.rows:
        return f"Changed {counted(writes.count, 'row')}.", ""
    table = instance.table(min(writes.rows)[0])
    pairs = [writes.rows[key] for key in sorted(writes.rows)]
    edited = [(old, new) for old, new in pairs if old and new and old != new]
    parts = [_updated(table, edited)] if edited else []
    for verb, rows in (
        ("Inserted", [new for old, new in pairs if new and not old]),
        ("Deleted", [old for old, new in pairs if old and not new]),
    ):
        if rows:
            samples = rows_text(table.column_names, spread(rows), _SAMPLE_CHARS)
            parts.append((f"{verb} {counted(len(rows), 'row')} of {table.name}.", samples))
    if not parts:
        return f"Changed 0 rows: {len(pairs)} matched.", ""
    messages, details = zip(*parts, strict=True)
    return " ".join(messages), "\n".join(["Among them:", *details])


def _updated(table: DataTable, edited: list[tuple[Row, Row]]) -> tuple[str, str]:
    cells = list(_cells(table, edited))
    message = f"Updated {counted(len(edited), 'row')} of {table.name}"
    message += f" ({counted(len(cells), 'cell')})."
    # A subquery that finds no row gives NULL, so a careless UPDATE empties what it cannot match.
    if emptied := sum(new is None for *_, new in cells):
        message += f" That set {counted(emptied, 'cell')} to NULL."
    lines = (
        f"id {key}, {shortened(column, 60)}: {_value(old)} -> {_value(new)}"
        for key, column, old, new in spread(cells)
    )
    return message, "\n".join(lines)


def _cells(
    table: DataTable, edited: list[tuple[Row, Row]]
) -> Iterator[tuple[int, str, Value, Value]]:
    for before, after in edited:
        for column, old, new in zip(table.columns, before, after, strict=True):
            if old != new:
                yield before[0], column.name, old, new


def _value(value: Value) -> str:
    return "NULL" if value is None else quoted(value) if isinstance(value, str) else repr(value)
