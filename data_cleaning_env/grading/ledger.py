"""Holds the truth, and keeps count of what is fixed and damaged as each edit is made."""

from array import array
from collections.abc import Iterator
from enum import Enum, auto

from data_cleaning_env.records.instance import Instance, Row
from data_cleaning_env.records.table import PackedRows

DUPLICATE_KIND = "duplicate"


class Verdict(Enum):
    RIGHT_FIX = auto()
    WRONG_CHANGE = auto()
    # A right cell that was damaged and is right again.
    RESTORED = auto()
    # A change to a duplicate, whose cells are not graded.
    UNGRADED = auto()
    RIGHT_MARK = auto()
    WRONG_MARK = auto()
    DUPLICATE_DELETED = auto()
    REAL_DELETED = auto()


class Ledger:
    """The counts describe the table as it stands, so work that is undone leaves no trace."""

    def __init__(self, instance: Instance, start: PackedRows) -> None:
        self.start = start
        self._width = len(instance.columns)
        # Each duplicate's position, with that of the record which stays.
        self.originals = {
            position: min(group) for group in instance.duplicates for position in sorted(group)[1:]
        }
        self._file_errors(instance)
        self.cell_errors = sum(self.errors_by_kind)
        self.fixed_by_kind = [0] * len(self.kinds)
        self.cells_fixed = 0
        # Cells that were right and are wrong, and those that went from one wrong value to another.
        self.cells_broken = 0
        self.cells_miscorrected = 0
        self._damage_by_column = [0] * self._width
        self._column_of_kind = {
            name: at for at, name in enumerate(instance.columns) if instance.kinds_are_columns
        }
        self.real_records_deleted = 0
        self.found: set[int] = set()
        self.false_marks: set[tuple[int, int]] = set()
        self._marked_as: dict[int, int] = {}

    def _file_errors(self, instance: Instance) -> None:
        rows, width = instance.rows, self._width
        self.kinds = sorted({error.kind for error in instance.errors.values()})
        numbers = {kind: number for number, kind in enumerate(self.kinds)}
        self.errors_by_kind = [0] * len(self.kinds)
        # For each cell, its kind's number and its truth; for a right cell, -1 and "".
        self._kind_numbers = array("h", [-1]) * (len(rows) * width)
        truths = [""] * len(self._kind_numbers)
        for (position, column), (truth, kind) in instance.errors.items():
            if position not in self.originals and truth != rows[position][column]:
                cell = position * width + column
                truths[cell] = truth
                self._kind_numbers[cell] = numbers[kind]
                self.errors_by_kind[numbers[kind]] += 1
        self._fixes = PackedRows(truths[at : at + width] for at in range(0, len(truths), width))

    @property
    def issues(self) -> int:
        return self.cell_errors + len(self.originals)

    @property
    def cells_deleted(self) -> int:
        return self.real_records_deleted * self._width

    @property
    def false_positives(self) -> int:
        return self.cells_broken + len(self.false_marks) + self.cells_deleted

    @property
    def all_deleted(self) -> bool:
        return self.real_records_deleted + len(self.originals) == len(self.start)

    def tallies(self) -> Iterator[tuple[str, int, int]]:
        """Each kind of error, how many there were, and how many are fixed."""
        counts = zip(self.kinds, self.errors_by_kind, self.fixed_by_kind, strict=True)
        for kind, errors, fixed in counts:
            if errors:
                yield kind, errors, fixed
        if self.originals:
            yield DUPLICATE_KIND, len(self.originals), len(self.found)

    def damage_to(self, kind: str) -> int:
        """The cells damaged or deleted in a kind's own column, if it has one."""
        column = self._column_of_kind.get(kind)
        return 0 if column is None else self._damage_by_column[column] + self.real_records_deleted

    def errors_in(self, position: int) -> dict[int, tuple[str, str]]:
        """The truth and the kind of each cell of this row that was wrong at the start."""
        numbers = self._kind_numbers[position * self._width : (position + 1) * self._width]
        fixes = self._fixes[position]
        return {
            column: (fixes[column], self.kinds[number])
            for column, number in enumerate(numbers)
            if number >= 0
        }

    def change(self, position: int, column: int, old: str, new: str) -> Verdict:
        if position in self.originals:
            return Verdict.UNGRADED
        was = self.start[position][column]
        kind = self._kind_numbers[position * self._width + column]
        changed = (new != was) - (old != was)
        if kind < 0:
            self.cells_broken += changed
            self._damage_by_column[column] += changed
            return Verdict.RESTORED if new == was else Verdict.WRONG_CHANGE
        truth = self._fixes[position][column]
        gained = (new == truth) - (old == truth)
        self.cells_fixed += gained
        self.fixed_by_kind[kind] += gained
        self.cells_miscorrected += changed - gained
        self._damage_by_column[column] += changed - gained
        return Verdict.RIGHT_FIX if new == truth else Verdict.WRONG_CHANGE

    def delete(self, position: int, row: Row) -> Verdict:
        if position in self.originals:
            self.found.add(position)
            return Verdict.DUPLICATE_DELETED
        # The record's edits go with it: each of its cells now counts once, as deleted.
        for column, (now, was) in enumerate(zip(row, self.start[position], strict=True)):
            if now != was:
                self.change(position, column, now, was)
        self.real_records_deleted += 1
        return Verdict.REAL_DELETED

    def mark(self, first: int, second: int) -> Verdict:
        if self.originals.get(first, first) != self.originals.get(second, second):
            self.false_marks.add((min(first, second), max(first, second)))
            return Verdict.WRONG_MARK
        # Marks chain: of the records joined by them, all but the lowest are found.
        low, high = sorted((self._lowest_joined(first), self._lowest_joined(second)))
        if low != high:
            self._marked_as[high] = low
            self.found.add(high)
        return Verdict.RIGHT_MARK

    def _lowest_joined(self, position: int) -> int:
        while position in self._marked_as:
            position = self._marked_as[position]
        return position
