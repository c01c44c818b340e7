"""`run_sql`: a copy of the table in SQLite, and what an agent's statement did to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from data_cleaning_env.play.indexes import indexed
from data_cleaning_env.records.display import counted, quoted, rows_text, shortened
from data_cleaning_env.records.instance import Row
from data_cleaning_env.records.table import Table
from dataops_core.engines.quoting import quote_name
from dataops_core.engines.results import Rows
from dataops_core.engines.sqlite import Change, Database
from dataops_core.errors import InvalidAction

ItemT = TypeVar("ItemT")

TABLE_NAME = "records"
# Over an episode, UPDATEs may add twice the table's first size and this many characters.
_SPARE_CHARS = 4_000_000
_SAMPLES = 5
_SAMPLE_CHARS = 2_000


# A position, a column, the old value and the new. Plain tuples spare the garbage collector.
CellEdit = tuple[int, int, str, str]


@dataclass(slots=True)
class Write:
    """What an UPDATE or DELETE asks of the table, in id order."""

    rows_matched: int
    changed_rows: dict[int, Row]
    edits: list[CellEdit]
    deleted: list[int]


class SqlCopy:
    """Made at the first statement, from the table alone: the truth is never in it."""

    def __init__(self, table_bytes: int) -> None:
        self._image: bytes | None = None
        # The first image's. Budgets follow it, so that swelling the table buys no time.
        self._size: int | None = None
        self._stale: set[int] = set()
        self._room = 2 * table_bytes + _SPARE_CHARS

    def touch(self, position: int) -> None:
        """Note that another action changed or deleted this row."""
        if self._image is not None:
            self._stale.add(position)

    def run(self, table: Table, sql: str) -> Rows | Write:
        """The caller applies a `Write` to the table. An invalid statement changes neither."""
        with Database(self._image, self._size) as database:
            self._catch_up(database, table)
            self._size = self._size or database.size()
            with indexed(database, TABLE_NAME, table.columns, sql):
                result = database.run(sql, table=TABLE_NAME, protected=("id",))
            if isinstance(result, Rows):
                return result
            write = _write(table, result)
            growth = sum(len(new) - len(old) for _, _, old, new in write.edits)
            if growth > self._room:
                raise InvalidAction("That would make the table too large. Write shorter values.")
            self._room -= growth
            self._image = database.serialize()
            return write

    def _catch_up(self, database: Database, table: Table) -> None:
        if self._image is not None and not self._stale:
            return
        connection = database.connection
        positions: Iterable[int] = sorted(self._stale)
        with connection:
            if self._image is None:
                connection.execute(_create_table(table.columns))
                positions = table.positions()
            else:
                ids = [(position + 1,) for position in positions]
                connection.executemany(f"DELETE FROM {TABLE_NAME} WHERE id = ?", ids)
            connection.executemany(
                f"INSERT INTO {TABLE_NAME} VALUES (?{', ?' * len(table.columns)})",
                ((at + 1, *table.row(at)) for at in positions if at in table),
            )
        self._image, self._stale = database.serialize(), set()


def _create_table(columns: Iterable[str]) -> str:
    """SQLite itself then turns a number into text, and NULL into ''."""
    fields = (f"{quote_name(c)} TEXT NOT NULL ON CONFLICT REPLACE DEFAULT ''" for c in columns)
    return f"CREATE TABLE {TABLE_NAME} (id INTEGER PRIMARY KEY, {', '.join(fields)})"


def _write(table: Table, change: Change) -> Write:
    changed_rows: dict[int, Row] = {}
    edits = []
    for record_id in sorted(change.updated):
        position, row = record_id - 1, change.updated[record_id][1:]
        for column, (old, new) in enumerate(zip(table.row(position), row, strict=True)):
            if new == old:
                continue
            if not isinstance(new, str) or "\0" in new:
                raise InvalidAction(
                    f"{table.columns[column]} of record {record_id} would hold a BLOB or a NUL. "
                    "Values must be text. Nothing was changed."
                )
            changed_rows[position] = row
            edits.append((position, column, old, new))
    deleted = sorted(record_id - 1 for record_id in change.deleted)
    return Write(len(change.updated) + len(deleted), changed_rows, edits, deleted)


def report(table: Table, write: Write) -> tuple[str, str]:
    """A message and a few samples. Call it before the write is applied."""
    if write.deleted:
        rows = [[at + 1, *table.row(at)] for at in spread(write.deleted)]
        samples = rows_text(["id", *table.columns], rows, _SAMPLE_CHARS)
        return f"Deleted {counted(len(write.deleted), 'row')}.", f"Among them:\n{samples}"
    if not write.edits:
        return f"Changed 0 rows: {write.rows_matched} matched.", ""
    changed = counted(len(write.changed_rows), "row")
    message = f"Updated {changed} ({counted(len(write.edits), 'cell')})."
    # A helper that fails gives NULL, so a careless UPDATE blanks what it cannot parse.
    if blanked := sum(not new for _, _, _, new in write.edits):
        message += f" That blanked {counted(blanked, 'cell')}."
    lines = (
        f"record {at + 1}, {shortened(table.columns[column], 60)}: {quoted(old)} -> {quoted(new)}"
        for at, column, old, new in spread(write.edits)
    )
    return message, "\n".join(["Among them:", *lines])


def spread(items: list[ItemT]) -> list[ItemT]:
    return items[:: max(1, len(items) // _SAMPLES)][:_SAMPLES]
