"""The table that an agent edits."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress

from data_cleaning_env.records.instance import Row

# Past this many edited rows, packing them again is cheaper than pickling them at every step.
_MAX_LOOSE_ROWS = 1_000


class PackedRows:
    """Rows in one block of bytes, so that a large table pickles as fast as it is copied."""

    __slots__ = ("_data", "_starts")

    def __init__(self, rows: Iterable[Row]) -> None:
        packed = ["\0".join(row).encode() for row in rows]
        self._starts = array("I", accumulate(map(len, packed), initial=0))
        self._data = b"".join(packed)

    def __len__(self) -> int:
        return len(self._starts) - 1

    @property
    def size(self) -> int:
        return len(self._data)

    def __getitem__(self, position: int) -> list[str]:
        starts = self._starts
        return self._data[starts[position] : starts[position + 1]].decode().split("\0")


class Table:
    """Rows by position. A deleted row keeps its place, so ids never change."""

    __slots__ = ("_edited", "_packed", "_present", "columns", "row_count")

    def __init__(self, columns: tuple[str, ...], rows: PackedRows) -> None:
        self.columns = columns
        self.row_count = len(rows)
        self._packed = rows
        self._edited: dict[int, Row] = {}
        self._present = bytearray(b"\1") * len(rows)

    def __contains__(self, position: int) -> bool:
        return 0 <= position < len(self._present) and self._present[position] == 1

    def positions(self) -> Iterator[int]:
        return compress(range(len(self._present)), self._present)

    def row(self, position: int) -> Row:
        return self._edited.get(position) or self._packed[position]

    def replace(self, position: int, row: Row) -> None:
        self._edited[position] = row

    def delete(self, position: int) -> None:
        self._present[position] = 0
        self.row_count -= 1

    def compact(self) -> None:
        """Call after a change to many rows."""
        if len(self._edited) > _MAX_LOOSE_ROWS:
            self._packed = PackedRows(map(self.row, range(len(self._present))))
            self._edited = {}
