"""What a kind of dirt is. Each kind is one module of `corruptions/`."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import ClassVar

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Reach
from data_cleaning_env.tasks.generated.forms import Choice, FreeText, Text, looks_missing

# Gives a value's dirty form, or the value itself where it has none.
Rewriter = Callable[[str], str]
# Spoils one row if it can, and says whether it did.
Spoiler = Callable[[int], bool]


class Stage(IntEnum):
    """Dirt that needs much of the table untouched goes first."""

    ROWS = 0
    SOURCES = 1
    CELLS = 2


class Corruption(ABC):
    """Its docstring says what happened to the data, and `repair` how to undo it."""

    repair: ClassVar[str]
    reach: ClassVar[Reach] = Reach.SCATTERED
    stage: ClassVar[Stage] = Stage.CELLS
    # Whether tidying the format of each value is enough to mend it.
    surface: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @abstractmethod
    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        """Whether the dictionary says enough of this column to recover from this dirt."""

    @abstractmethod
    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        """Spoil about so many rows of a column that fits, or as many as can be recovered."""


class RowByRow(Corruption):
    """Dirt that may take any number of the rows within its reach."""

    @abstractmethod
    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        """It is given only rows whose cell in this column is free."""

    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        spoil = self.spoiler(draft, column)
        values = draft.values[column.name]
        spoiled = 0
        for rows in draft.batches(self.reach):
            for row in rows:
                # A right value that looks missing stays as it is, or it would be past telling.
                if draft.is_free(row, column.name) and not (
                    values[row] and looks_missing(values[row])
                ):
                    spoiled += spoil(row)
                    if spoiled == quota:
                        return
            if spoiled:
                return


class Rewrite(RowByRow):
    """Dirt that breaks a value's form, and that the value and the form are enough to undo."""

    @abstractmethod
    def rewriter(self, column: Column, rng: random.Random) -> Rewriter: ...

    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        rewrite = self.rewriter(column, draft.rng)
        values = draft.values[column.name]

        def spoil(row: int) -> bool:
            dirty = values[row] and rewrite(values[row])
            if dirty == values[row] or column.holds(dirty):
                return False
            draft.spoil(self.name, row, column.name, dirty)
            return True

        return spoil


class Misspelling(RowByRow):
    """Dirt that loses letters, which only a list of values or other rows can give back."""

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        has_witnesses = column.follows is not None and isinstance(column.form, Text | FreeText)
        return has_witnesses or isinstance(column.form, Choice)

    @abstractmethod
    def misspeller(self, values: list[str], rng: random.Random) -> Rewriter: ...

    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        values, form = draft.values[column.name], column.form
        misspell = self.misspeller(values, draft.rng)

        def spoil(row: int) -> bool:
            dirty = misspell(values[row])
            if dirty == values[row] or looks_missing(dirty):
                return False
            if isinstance(form, Choice):
                is_recoverable = form.points_only_to(dirty, values[row])
            else:
                is_recoverable = draft.keep_witnesses(row, column)
            if is_recoverable:
                draft.spoil(self.name, row, column.name, dirty)
            return is_recoverable

        return spoil


class WholeSource(Corruption):
    """A habit of one source system, which shows in every one of its rows."""

    reach = Reach.SOURCE
    stage = Stage.SOURCES

    @abstractmethod
    def rewrite(self, value: str, column: Column) -> str: ...

    @abstractmethod
    def is_evident(self, dirty: list[str], column: Column) -> bool:
        """Whether these values prove the habit of their source."""

    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        # With one source there would be no other to compare it with.
        if len(draft.sources) < 2:
            return
        values = draft.values[column.name]
        for source in sorted(draft.sources, key=lambda rows: abs(len(rows) - quota)):
            if not all(draft.is_free(row, column.name) for row in source):
                continue
            dirty = {row: self.rewrite(values[row], column) for row in source if values[row]}
            first_entries = [value for row, value in dirty.items() if row not in draft.originals]
            if self.is_evident(first_entries, column):
                for row, value in dirty.items():
                    if value != values[row]:
                        draft.spoil(self.name, row, column.name, value)
                    draft.keep(row, column.name)
                return
