"""What an agent's UPDATE or DELETE did to the table, and the report that says so."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import compress
from operator import ne
from typing import NamedTuple, TypeVar

import apsw

from data_cleaning_env.records.display import counted, quoted, rows_text, shortened
from data_cleaning_env.records.table import Table
from dataops_core.engines.quoting import quote_name
from dataops_core.engines.sqlite.changes import Touched
from dataops_core.engines.sqlite.database import NOT_UTF8
from dataops_core.errors import InvalidAction

ItemT = TypeVar("ItemT")

TABLE_NAME = "records"
_SAMPLES = 5
_SAMPLE_CHARS = 2_000
# Reading a whole column takes as long as looking up one in so many of its rows.
_ROWS_PER_LOOKUP = 4


class Edits(NamedTuple):
    """The cells of one column that a statement changed, from the top down."""

    column: int
    positions: list[int]
    old: list[str]
    new: list[str]


@dataclass(slots=True)
class Write:
    """What an UPDATE or DELETE asks of the table."""

    rows_matched: int
    edits: list[Edits]
    deleted: list[int]

    def growth(self) -> int:
        """The characters that it adds."""
        return sum(sum(map(len, each.new)) - sum(map(len, each.old)) for each in self.edits)


def read_write(connection: apsw.Connection, table: Table, touched: Touched) -> Write:
    """Compares the database, after a statement, with the table as it was before."""
    try:
        edits = _edits(connection, table, touched) if touched.updated else []
    except UnicodeDecodeError:
        raise InvalidAction(NOT_UTF8) from None
    deleted = sorted(record_id - 1 for record_id in touched.deleted)
    return Write(len(touched.updated) + len(deleted), edits, deleted)


def _edits(connection: apsw.Connection, table: Table, touched: Touched) -> list[Edits]:
    assigned = [at for at, name in enumerate(table.columns) if name in touched.columns]
    rows = TABLE_NAME
    if is_whole := len(touched.updated) * _ROWS_PER_LOOKUP > table.row_count:
        positions = list(table.positions())
    else:
        positions = sorted(record_id - 1 for record_id in touched.updated)
        rows += f" WHERE id IN ({','.join(map(str, touched.updated))})"
    edits = []
    for column, now in zip(assigned, _read(connection, table, assigned, rows), strict=True):
        if len(now) != len(positions):
            raise _not_text(connection, table, rows)
        was = table.values(column) if is_whole else table.cells(positions, column)
        if was != now:
            differs = list(map(ne, was, now))
            changed = list(compress(positions, differs))
            old, new = list(compress(was, differs)), list(compress(now, differs))
            edits.append(Edits(column, changed, old, new))
    return edits


def _read(
    connection: apsw.Connection, table: Table, columns: list[int], rows: str
) -> list[list[str]]:
    """Each column in the order of the ids. One that holds a BLOB or a NUL has a wrong length."""
    if not columns:
        return []
    # One string a column is several times quicker than a tuple a row. A BLOB sorts after all text.
    names = (quote_name(table.columns[column]) for column in columns)
    joined = (f"iif(max({name}) < x'', group_concat({name}, char(0)), NULL)" for name in names)
    (texts,) = connection.execute(f"SELECT {', '.join(joined)} FROM {rows}", can_cache=False)
    return [[] if text is None else text.split("\0") for text in texts]


def _not_text(connection: apsw.Connection, table: Table, rows: str) -> InvalidAction:
    record_id, name = next(
        (record_id, name)
        for record_id, *values in connection.execute(f"SELECT * FROM {rows}").fetchall()
        for name, value in zip(table.columns, values, strict=True)
        if not isinstance(value, str) or "\0" in value
    )
    return InvalidAction(
        f"{name} of record {record_id} would hold a BLOB or a NUL. "
        "Values must be text. Nothing was changed."
    )


def report(table: Table, write: Write) -> tuple[str, str]:
    """A message and a few samples. Call it before the write is applied."""
    if write.deleted:
        rows = list(table.records(spread(write.deleted)))
        samples = rows_text(["id", *table.columns], rows, _SAMPLE_CHARS)
        return f"Deleted {counted(len(write.deleted), 'row')}.", f"Among them:\n{samples}"
    edits = write.edits
    if not edits:
        return f"Changed 0 rows: {write.rows_matched} matched.", ""
    # Each cell as one number, which sorts by row and then by column.
    cells = sorted(at * len(edits) + n for n, each in enumerate(edits) for at in each.positions)
    changed = counted(len(set().union(*(each.positions for each in edits))), "row")
    message = f"Updated {changed} ({counted(len(cells), 'cell')})."
    # A helper that fails gives NULL, so a careless UPDATE blanks what it cannot parse.
    if blanked := sum(each.new.count("") for each in edits):
        message += f" That blanked {counted(blanked, 'cell')}."
    lines = (_sample(table, edits[cell % len(edits)], cell // len(edits)) for cell in spread(cells))
    return message, "\n".join(["Among them:", *lines])


def _sample(table: Table, edits: Edits, position: int) -> str:
    at, name = bisect_left(edits.positions, position), shortened(table.columns[edits.column], 60)
    return f"record {position + 1}, {name}: {quoted(edits.old[at])} -> {quoted(edits.new[at])}"


def spread(items: list[ItemT]) -> list[ItemT]:
    return items[:: max(1, len(items) // _SAMPLES)][:_SAMPLES]
