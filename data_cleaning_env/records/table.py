"""The table that an agent edits. It is kept by column, as statements and profiles work on it."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from sys import getsizeof

# An edited cell takes about as much memory as this many packed ones.
_PACKED_CELLS_PER_EDIT = 8
_FEW_EDITS = 64
# A position, and its place in a dict or a set.
BYTES_PER_ENTRY = 70


class PackedValues:
    """Values in one string, which is a fraction of their size apart. None may hold a NUL."""

    __slots__ = ("_lengths_before", "_text")

    def __init__(self, values: Sequence[str]) -> None:
        self._text = "\0".join(values)
        self._lengths_before = array("I", accumulate(map(len, values), initial=0))

    def __len__(self) -> int:
        return len(self._lengths_before) - 1

    def __getitem__(self, at: int) -> str:
        before = self._lengths_before
        return self._text[before[at] + at : before[at + 1] + at]

    def pick(self, positions: Iterable[int]) -> list[str]:
        text, before = self._text, self._lengths_before
        return [text[before[at] + at : before[at + 1] + at] for at in positions]

    def unpack(self, start: int = 0, stop: int | None = None) -> list[str]:
        before, stop = self._lengths_before, len(self) if stop is None else stop
        if start == stop:
            return []
        return self._text[before[start] + start : before[stop] + stop - 1].split("\0")

    def utf8_bytes(self) -> int:
        return len(self._text.encode()) - max(len(self) - 1, 0)

    def memory_bytes(self) -> int:
        return getsizeof(self._text) + getsizeof(self._lengths_before)


class Table:
    """Cells by position and column. A deleted row keeps its place, so ids never change."""

    __slots__ = ("_edits", "_own_bytes", "_packed", "_present", "_start", "columns", "row_count")

    def __init__(self, columns: tuple[str, ...], start: tuple[PackedValues, ...]) -> None:
        """`start` may be shared: it is never changed."""
        self.columns = columns
        self.row_count = len(start[0])
        self._start = self._packed = start
        # By column, the cells that were set since it was packed.
        self._edits: dict[int, dict[int, str]] = {}
        self._present = bytearray(b"\1") * self.row_count
        self._own_bytes = self.row_count

    def __contains__(self, position: int) -> bool:
        return 0 <= position < len(self._present) and self._present[position] == 1

    @property
    def has_deletions(self) -> bool:
        return self.row_count < len(self._present)

    def was_edited(self, column: int) -> bool:
        return column in self._edits

    def positions(self) -> Iterator[int]:
        return compress(range(len(self._present)), self._present)

    def deleted(self) -> Iterator[int]:
        position = -1
        while (position := self._present.find(0, position + 1)) >= 0:
            yield position

    def cell(self, position: int, column: int) -> str:
        edits = self._edits.get(column)
        return edits[position] if edits and position in edits else self._packed[column][position]

    def cells(self, positions: Sequence[int], column: int) -> list[str]:
        values = self._packed[column].pick(positions)
        edits = self._edits.get(column)
        return list(map(edits.get, positions, values)) if edits else values

    def records(self, positions: Sequence[int]) -> Iterator[tuple[int | str, ...]]:
        """These rows, each with its id first."""
        columns = [self.cells(positions, column) for column in range(len(self.columns))]
        return zip([at + 1 for at in positions], *columns, strict=True)

    def column(self, column: int) -> list[str]:
        """Its values by position, so with those of deleted rows."""
        values = self._packed[column].unpack()
        for position, value in self._edits.get(column, {}).items():
            values[position] = value
        return values

    def values(self, column: int) -> list[str]:
        """Its values in the rows that remain."""
        values = self.column(column)
        return list(compress(values, self._present)) if self.has_deletions else values

    def set_cell(self, position: int, column: int, value: str) -> None:
        edits = self._edits.setdefault(column, {})
        freed = getsizeof(edits[position]) if position in edits else -BYTES_PER_ENTRY
        self._own_bytes += getsizeof(value) - freed
        edits[position] = value

    def set_cells(self, column: int, positions: Sequence[int], values: Sequence[str]) -> None:
        edits = self._edits.setdefault(column, {})
        cells = zip(positions, values, strict=True)
        most = max(_FEW_EDITS, len(self._present) // _PACKED_CELLS_PER_EDIT)
        if len(edits) + len(positions) <= most:
            for position, value in cells:
                self.set_cell(position, column, value)
            return
        self._own_bytes -= sum(map(getsizeof, edits.values())) + BYTES_PER_ENTRY * len(edits)
        if self._packed[column] is not self._start[column]:
            self._own_bytes -= self._packed[column].memory_bytes()
        edits.update(cells)
        packed = PackedValues(self.column(column))
        edits.clear()
        self._packed = (*self._packed[:column], packed, *self._packed[column + 1 :])
        self._own_bytes += packed.memory_bytes()

    def delete(self, position: int) -> None:
        self._present[position] = 0
        self.row_count -= 1

    def memory_bytes(self) -> int:
        """What it holds beside `start`."""
        return self._own_bytes
