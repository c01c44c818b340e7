"""`run_sql`: a copy of the table in SQLite, and what an agent's statement did to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat
from operator import countOf, itemgetter, ne
from typing import NamedTuple, TypeVar

import apsw

from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.play.indexes import indexed
from data_cleaning_env.records.display import counted, quoted, rows_text, shortened
from data_cleaning_env.records.table import Table
from dataops_core.engines.quoting import quote_name
from dataops_core.engines.results import Rows
from dataops_core.engines.sqlite import Change, Database
from dataops_core.errors import InvalidAction
from dataops_core.sharing import Shared

ItemT = TypeVar("ItemT")

TABLE_NAME = "records"
# Over an episode, UPDATEs may add twice the table's first size and this many characters.
_SPARE_CHARS = 4_000_000
_SAMPLES = 5
_SAMPLE_CHARS = 2_000


class Edits(NamedTuple):
    """The cells of one column that a statement changed, by position and in that order."""

    column: int
    old: dict[int, str]
    new: dict[int, str]


@dataclass(slots=True)
class Write:
    """What an UPDATE or DELETE asks of the table."""

    rows_matched: int
    edits: list[Edits]
    deleted: list[int]


class _Image(NamedTuple):
    data: bytes
    # What budgets follow: the size at the first statement, so that swelling the table buys no time.
    size: int


class SqlCopy:
    """Made at the first statement, from the table alone: the truth is never in it."""

    def __init__(self, shared: Shared[Truth]) -> None:
        self._shared = shared
        self._image: _Image | None = None
        self._stale: set[int] = set()
        self._growth = 0

    def touch(self, position: int) -> None:
        """Note that another action changed or deleted this row."""
        self._stale.add(position)

    def run(self, table: Table, sql: str) -> Rows | Write:
        """The caller applies a `Write` to the table. An invalid statement changes neither."""
        if self._image is None:
            self._image, self._stale = self._first_image(table), set()
        size = self._image.size
        with Database(self._image.data, size) as database:
            if self._stale:
                _catch_up(database.connection, table, self._stale)
                self._image, self._stale = _Image(database.serialize(), size), set()
            with indexed(database, TABLE_NAME, table.columns, sql):
                result = database.run(sql, table=TABLE_NAME, protected=("id",))
            if isinstance(result, Rows):
                return result
            write = _write(table, result)
            self._grow(sum(_chars(each.new) - _chars(each.old) for each in write.edits))
            self._image = _Image(database.serialize(), size)
            return write

    def _grow(self, chars: int) -> None:
        growth = self._growth + chars
        if growth > _SPARE_CHARS and growth > _SPARE_CHARS + 2 * self._shared.value.table_bytes():
            raise InvalidAction("That would make the table too large. Write shorter values.")
        self._growth = growth

    def _first_image(self, table: Table) -> _Image:
        start = self._shared.part("image", lambda: _start_image(self._shared.value))
        if not self._stale:
            return start
        # Copied row by row: the budgets follow its pages, which editing in place would scatter.
        with Database() as database:
            connection = database.connection
            connection.execute("ATTACH ':memory:' AS start")
            connection.deserialize("start", start.data)
            _catch_up(connection, table, self._stale)
            connection.execute(_create_table(table.columns))
            names = ", ".join(map(quote_name, ("id", *table.columns)))
            connection.execute(
                f"INSERT INTO main.{TABLE_NAME} SELECT {names} FROM start.{TABLE_NAME}; DETACH start"
            )
            return _Image(database.serialize(), database.size())


def _start_image(truth: Truth) -> _Image:
    ids = range(1, truth.row_count + 1)
    rows = zip(ids, *(column.unpack() for column in truth.start), strict=True)
    with Database() as database:
        with database.connection as connection:
            connection.execute(_create_table(truth.columns))
            connection.executemany(_insert(truth.columns), rows)
        return _Image(database.serialize(), database.size())


def _catch_up(connection: apsw.Connection, table: Table, stale: Iterable[int]) -> None:
    positions = sorted(stale)
    ids = [(position + 1,) for position in positions]
    with connection:
        connection.executemany(f"DELETE FROM {TABLE_NAME} WHERE id = ?", ids)
        rows = table.records([position for position in positions if position in table])
        connection.executemany(_insert(table.columns), rows)


def _insert(columns: Sequence[str]) -> str:
    return f"INSERT INTO {TABLE_NAME} VALUES (?{', ?' * len(columns)})"


def _create_table(columns: Iterable[str]) -> str:
    """SQLite itself then turns a number into text, and NULL into ''."""
    fields = (f"{quote_name(c)} TEXT NOT NULL ON CONFLICT REPLACE DEFAULT ''" for c in columns)
    return f"CREATE TABLE {TABLE_NAME} (id INTEGER PRIMARY KEY, {', '.join(fields)})"


def _write(table: Table, change: Change) -> Write:
    positions = sorted(record_id - 1 for record_id in change.updated)
    rows = [change.updated[position + 1] for position in positions]
    edits = []
    for column in range(len(table.columns)):
        old, new = table.cells(positions, column), list(map(itemgetter(column + 1), rows))
        if old != new:
            differs = list(map(ne, old, new))
            changed = list(compress(positions, differs))
            cells = (dict(zip(changed, compress(each, differs), strict=True)) for each in (old, new))
            edits.append(Edits(column, *cells))
    _require_text(table, edits)
    deleted = sorted(record_id - 1 for record_id in change.deleted)
    return Write(len(change.updated) + len(deleted), edits, deleted)


def _require_text(table: Table, edits: list[Edits]) -> None:
    cells = [
        (position, column)
        for column, _, new in edits
        for position, value in new.items()
        if type(value) is not str or "\0" in value
    ]
    if cells:
        position, column = min(cells)
        raise InvalidAction(
            f"{table.columns[column]} of record {position + 1} would hold a BLOB or a NUL. "
            "Values must be text. Nothing was changed."
        )


def _chars(cells: dict[int, str]) -> int:
    return sum(map(len, cells.values()))


def report(table: Table, write: Write) -> tuple[str, str]:
    """A message and a few samples. Call it before the write is applied."""
    if write.deleted:
        rows = list(table.records(spread(write.deleted)))
        samples = rows_text(["id", *table.columns], rows, _SAMPLE_CHARS)
        return f"Deleted {counted(len(write.deleted), 'row')}.", f"Among them:\n{samples}"
    if not write.edits:
        return f"Changed 0 rows: {write.rows_matched} matched.", ""
    by_column = {each.column: each for each in write.edits}
    cells = sorted(chain.from_iterable(zip(new, repeat(column)) for column, _, new in write.edits))
    changed = counted(len(set().union(*(each.new for each in write.edits))), "row")
    message = f"Updated {changed} ({counted(len(cells), 'cell')})."
    # A helper that fails gives NULL, so a careless UPDATE blanks what it cannot parse.
    if blanked := sum(countOf(each.new.values(), "") for each in write.edits):
        message += f" That blanked {counted(blanked, 'cell')}."
    lines = (
        f"record {at + 1}, {shortened(table.columns[column], 60)}: "
        f"{quoted(by_column[column].old[at])} -> {quoted(by_column[column].new[at])}"
        for at, column in spread(cells)
    )
    return message, "\n".join(["Among them:", *lines])


def spread(items: list[ItemT]) -> list[ItemT]:
    return items[:: max(1, len(items) // _SAMPLES)][:_SAMPLES]
