"""A corruption is one module of `corruptions/`, and its name is its errors' `kind`."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import ClassVar

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope
from data_cleaning_env.tasks.generated.forms import Category, FreeText, Text, looks_missing

# Gives a value's dirty form, or the value itself where it has none.
Rewriter = Callable[[str], str]
# Corrupts one row if it can, and says whether it did.
Corrupter = Callable[[int], bool]


class Stage(IntEnum):
    """A corruption that needs much of the table untouched goes first."""

    ROWS = 0
    SOURCES = 1
    CELLS = 2


class Corruption(ABC):
    """Its docstring says what happened to the data, and `repair` how to undo it."""

    repair: ClassVar[str]
    scope: ClassVar[Scope] = Scope.SCATTERED
    stage: ClassVar[Stage] = Stage.CELLS
    # Whether tidying the format of each value is enough to mend it.
    format_only: ClassVar[bool] = False

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @abstractmethod
    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        """Whether the dictionary says enough of this column to recover from this corruption."""

    @abstractmethod
    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        """Corrupt about so many rows of a column that fits, or as many as can be recovered."""


class RowByRow(Corruption):
    """A corruption that may take any number of the rows in its scope."""

    @abstractmethod
    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        """Returns a function of a row. It gets only rows whose cell in this column is free."""

    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        corrupt = self.corrupter(draft, column)
        values = draft.values[column.name]
        corrupted = 0
        for rows in draft.batches(self.scope):
            for row in rows:
                # A right value that looks missing stays as it is, or nobody could recover it.
                if draft.is_free(row, column.name) and not (
                    values[row] and looks_missing(values[row])
                ):
                    corrupted += corrupt(row)
                    if corrupted == quota:
                        return
            if corrupted:
                return


class Rewrite(RowByRow):
    """Breaks a value's form, so that the value and the form are enough to undo it."""

    @abstractmethod
    def rewriter(self, column: Column, rng: random.Random) -> Rewriter: ...

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        rewrite = self.rewriter(column, draft.rng)
        values = draft.values[column.name]

        def corrupt(row: int) -> bool:
            dirty = values[row] and rewrite(values[row])
            if dirty == values[row] or column.holds(dirty):
                return False
            draft.corrupt(self.name, row, column.name, dirty)
            return True

        return corrupt


class Misspelling(RowByRow):
    """A corruption that loses letters, which only a list of values or other rows can give back."""

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        has_majority = column.follows is not None and isinstance(column.form, Text | FreeText)
        return has_majority or isinstance(column.form, Category)

    @abstractmethod
    def misspeller(self, values: list[str], rng: random.Random) -> Rewriter: ...

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        values, form = draft.values[column.name], column.form
        misspell = self.misspeller(values, draft.rng)

        def corrupt(row: int) -> bool:
            dirty = misspell(values[row])
            if dirty == values[row] or looks_missing(dirty):
                return False
            if isinstance(form, Category):
                is_recoverable = form.points_only_to(dirty, values[row])
            else:
                is_recoverable = draft.keep_majority(row, column)
            if is_recoverable:
                draft.corrupt(self.name, row, column.name, dirty)
            return is_recoverable

        return corrupt


class WholeSource(Corruption):
    """A convention of one source system, which shows in every one of its rows."""

    scope = Scope.SOURCE
    stage = Stage.SOURCES

    @abstractmethod
    def rewrite(self, value: str, column: Column) -> str: ...

    @abstractmethod
    def is_evident(self, dirty: list[str], column: Column) -> bool:
        """Whether these values prove the convention of their source."""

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
                        draft.corrupt(self.name, row, column.name, value)
                    draft.keep(row, column.name)
                return
