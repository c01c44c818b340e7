"""A table that is being corrupted, and the evidence that has to survive it."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from itertools import chain

from data_cleaning_env.records.instance import Cell, CellError, Instance
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Date

# Each column's values, by its name.
ColumnValues = Mapping[str, list[str]]


class Scope(Enum):
    """Which rows one corruption falls on."""

    SCATTERED = "scattered"
    SOURCE = "one source system"
    PERIOD = "one period"


class Draft:
    """Each cell is claimed at most once: to be corrupted, or to stay right as evidence."""

    def __init__(self, dictionary: Dictionary, table: ColumnValues, rng: random.Random) -> None:
        self.dictionary = dictionary
        self.rng = rng
        self.values = {name: list(values) for name, values in table.items()}
        self.size = len(next(iter(table.values())))
        self.errors: dict[Cell, CellError] = {}
        # The first entry that each repeated entry repeats.
        self.originals: dict[int, int] = {}
        self._places = {name: place for place, name in enumerate(table)}
        self._claimed = {name: bytearray(self.size) for name in table}
        self._majorities: dict[str, _MajorityRows] = {}
        if dictionary.source is not None:
            self._claimed[dictionary.source.name] = bytearray([1]) * self.size

    def right_of(self, column: Column) -> Column | None:
        """Its neighbour in the table, if the dictionary describes that one."""
        place = self._places[column.name] + 1
        return next((c for c in self.dictionary.columns if self._places[c.name] == place), None)

    def is_free(self, row: int, name: str) -> bool:
        return not self._claimed[name][row]

    def keep(self, row: int, name: str) -> None:
        self._claimed[name][row] = 1

    def corrupt(self, kind: str, row: int, name: str, dirty: str, truth: str | None = None) -> None:
        """Make a free cell wrong. Its right value is the one it had, unless `truth` is given."""
        values = self.values[name]
        if row not in self.originals:
            error = CellError(values[row] if truth is None else truth, kind)
            self.errors[row, self._places[name]] = error
        values[row] = dirty
        self.keep(row, name)

    def is_right(self, row: int, name: str) -> bool:
        return row not in self.originals and (row, self._places[name]) not in self.errors

    def keep_majority(self, row: int, column: Column) -> bool:
        """Keep enough right rows to outvote a wrong value in this cell, or else return False."""
        if column.follows is None or not self._is_usable(row, column.follows):
            return False
        if column.name not in self._majorities:
            self._majorities[column.name] = _MajorityRows(self, column.name, column.follows)
        return self._majorities[column.name].reserve(row)

    def keep_inputs(self, row: int, column: Column) -> bool:
        """Keep the cells that this one is calculated from, or return False if one is wrong."""
        if column.formula is None:
            return False
        inputs = (column.formula.left, column.formula.right)
        if not all(self._is_usable(row, name) for name in inputs):
            return False
        for name in inputs:
            self.keep(row, name)
        return True

    def batches(self, scope: Scope) -> Iterator[Iterable[int]]:
        """Runs of rows to try in turn. One corruption stays within one run."""
        if scope is Scope.SCATTERED:
            yield self._from_anywhere(self._shuffled)
        elif scope is Scope.SOURCE and self.sources:
            for rows in self.rng.sample(self.sources, len(self.sources)):
                yield self._from_anywhere(rows)
        else:
            yield self._from_anywhere(self._by_time)

    @cached_property
    def sources(self) -> list[list[int]]:
        """The rows of each source system, in order of time."""
        source = self.dictionary.source
        if source is None:
            return []
        rows: dict[str, list[int]] = defaultdict(list)
        for row in self._by_time:
            rows[self.values[source.name][row]].append(row)
        return list(rows.values())

    def instance(self, description: str, dictionary: str) -> Instance:
        return Instance(
            columns=tuple(self.values),
            rows=list(zip(*self.values.values(), strict=True)),
            errors=self.errors,
            description=description,
            dictionary=dictionary,
            duplicates=sorted((first, again) for again, first in self.originals.items()),
        )

    def _is_usable(self, row: int, name: str) -> bool:
        return self.is_right(row, name) and self.values[name][row] != ""

    def _from_anywhere(self, rows: list[int]) -> Iterable[int]:
        start = self.rng.randrange(len(rows))
        return chain(rows[start:], rows[:start])

    @cached_property
    def _shuffled(self) -> list[int]:
        return self.rng.sample(range(self.size), self.size)

    @cached_property
    def _by_time(self) -> list[int]:
        """Rows by the date that says most about when they were entered, or else as they stand."""
        latest = {
            column.name: column.form.earliest
            for column in self.dictionary.columns
            if isinstance(column.form, Date) and not column.optional
        }
        if not latest:
            return list(range(self.size))
        dates = self._truth(max(latest, key=latest.__getitem__))
        return sorted(range(self.size), key=dates.__getitem__)

    def _truth(self, name: str) -> list[str]:
        values, place = list(self.values[name]), self._places[name]
        for (row, column), error in self.errors.items():
            if column == place:
                values[row] = error.truth
        return values


class _MajorityRows:
    """For a column that follows from another: the rows that show each group's value."""

    def __init__(self, draft: Draft, name: str, follows: str) -> None:
        self._draft, self._name, self._follows = draft, name, follows
        self._candidates: dict[str, list[int]] = defaultdict(list)
        for row, group in enumerate(draft.values[follows]):
            self._candidates[group].append(row)
        self._reserved_groups: set[str] = set()

    def reserve(self, wrong_row: int) -> bool:
        """Two right rows for a group's first wrong value, and one more for each further one."""
        draft = self._draft
        group = draft.values[self._follows][wrong_row]
        candidates = self._candidates[group]
        needed = 1 if group in self._reserved_groups else 2
        reserved: list[int] = []
        while candidates and len(reserved) < needed:
            row = candidates.pop()
            if row != wrong_row and self._is_evidence(row):
                reserved.append(row)
        if len(reserved) < needed:
            candidates.extend(reserved)
            return False
        for row in reserved:
            draft.keep(row, self._name)
        for row in (*reserved, wrong_row):
            draft.keep(row, self._follows)
        self._reserved_groups.add(group)
        return True

    def _is_evidence(self, row: int) -> bool:
        return self._draft.is_right(row, self._name) and self._draft.is_right(row, self._follows)
