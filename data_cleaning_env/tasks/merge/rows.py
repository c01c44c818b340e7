"""Writes one row of a source, with its habits and any slips."""

import random
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from data_cleaning_env.records.dataset import Value
from data_cleaning_env.tasks.merge.evidence import FAR, TRIMMED_CHARS, Reading, Record
from data_cleaning_env.tasks.merge.habits.figures import (
    FIGURE_SLIPS,
    LOCAL_HABITS,
    FigureHabit,
    Notation,
)
from data_cleaning_env.tasks.merge.habits.name_slips import NAME_SLIPS
from data_cleaning_env.tasks.merge.habits.names import Name, cut, text_of, words_of
from data_cleaning_env.tasks.merge.habits.scopes import Listing
from data_cleaning_env.tasks.merge.levels import NO_FIGURES, Level
from data_cleaning_env.tasks.merge.sources import Source, Universe

# How far a figure that was measured again is from the lead's: too far to pass for a copy, and
# little enough that two such figures are within the honest gap of each other.
_REMEASURED = (0.01, 0.085)
# The few rows of a local habit need exact copies among them, to show its factor.
_MOST_REMEASURED_LOCALLY = 0.5


class Row(NamedTuple):
    """
    Args:
        listing: The thing, the office and the day.
        name: As it is shown.
        cells: Its figures as they are shown, by the master's column that they belong in.
        record: What a reader who knows the source's habits takes from it.
        slips: The kinds of slip that it has.
        mistyped: The column of a figure that has a slip.
    """

    listing: Listing
    name: str
    cells: dict[int, Value]
    record: Record
    slips: tuple[str, ...]
    mistyped: int | None


class RowWriter:
    """Each call of `write` draws the row's gaps, figures and slips anew."""

    def __init__(self, universe: Universe, level: Level, source: Source, listing: Listing) -> None:
        self._universe, self._level = universe, level
        self._source, self._listing = source, listing
        self._name = universe.names[listing.thing]
        # The habits that show in this name.
        self.habits = []
        for habit, scope in source.name_habits:
            if scope.covers(listing):
                before, self._name = self._name, habit.rewrite(self._name)
                is_cut = habit.width and len(text_of(self._name)) > habit.width
                if self._name != before or habit.prefix or is_cut:
                    self.habits.append(habit.kind)

    def write(self, slips: Sequence[str], difficulty: float, rng: random.Random) -> Row | None:
        """None if one of the slips does not show.

        Args:
            slips: Their kinds.
            difficulty: At 1, it has the level's gaps and remeasured figures, and the most
                confusing of several slipped names. At 0, every figure is an exact copy.
            rng: Draws the row.
        """
        draws = max(1, round(difficulty * self._level.name_draws))
        shown = self._shown(self._name)
        if name_slips := [kind for kind in slips if kind in NAME_SLIPS]:
            names = [name for _ in range(draws) if (name := self._slipped(name_slips, rng))]
            if not names:
                return None
            shown = min(names, key=self._plainness) if len(names) > 1 else names[0]
        values = {} if NO_FIGURES in slips else self._values(difficulty, rng)
        mistyped = None
        if slip := next((kind for kind in slips if kind in FIGURE_SLIPS), None):
            if not (columns := list(filter(self._may_be_mistyped, values))):
                return None
            mistyped = rng.choice(columns)
            figure = self._universe.figures[mistyped]
            values[mistyped] = FIGURE_SLIPS[slip][0](values[mistyped], figure, rng)
        cells, readings = self._written(values, rng)
        if mistyped is not None and not self._is_far(mistyped, readings[mistyped]):
            return None
        text, source = text_of(shown), self._source
        is_cut = source.width is not None and len(text) >= source.width - TRIMMED_CHARS
        record = Record(words_of(shown), tuple(readings), is_cut, omits=source.omits)
        text = source.prefix + (text.upper() if source.is_upper else text)
        return Row(self._listing, text, cells, record, tuple(slips), mistyped)

    def _slipped(self, kinds: Sequence[str], rng: random.Random) -> Name | None:
        name = self._name
        shown = self._shown(name)
        for kind in kinds:
            name = NAME_SLIPS[kind][0](name, rng)
            before, shown = shown, self._shown(name)
            if text_of(before) == text_of(shown):
                return None
        return shown

    def _plainness(self, name: Name) -> float:
        """How much more a name looks like its own thing's than like any twin's."""
        written = " ".join(sorted(words_of(name)))
        own, *twins = (fuzz.ratio(written, each) for each in self._look_alikes)
        return own - max(twins, default=0)

    @cached_property
    def _look_alikes(self) -> list[str]:
        things = [self._listing.thing, *self._universe.twins(self._listing.thing)]
        return [" ".join(sorted(self._universe.truths[each].words)) for each in things]

    def _shown(self, name: Name) -> Name:
        return name if self._source.width is None else cut(name, self._source.width)

    def _values(self, difficulty: float, rng: random.Random) -> dict[int, float]:
        values = {}
        for column, habit in self._source.columns.items():
            truth = self._universe.truths[self._listing.thing].figures[column]
            if truth is None or rng.random() < difficulty * self._level.gaps:
                continue
            values[column], precision = truth.value, self._universe.precisions[column]
            remeasured = difficulty * self._level.remeasured
            if habit.kind in LOCAL_HABITS and habit.differs_in(self._listing):
                remeasured = min(remeasured, _MOST_REMEASURED_LOCALLY)
            if rng.random() < remeasured:
                shift = rng.choice((-1, 1)) * rng.uniform(*_REMEASURED)
                moved = truth.value + shift * precision.scale(truth.value)
                values[column] = round(moved, precision.decimals)
        return values

    def _written(
        self, values: dict[int, float], rng: random.Random
    ) -> tuple[dict[int, Value], list[Reading | None]]:
        cells: dict[int, Value] = {}
        readings: list[Reading | None] = [None] * len(self._universe.figures)
        portion = self._universe.things[self._listing.thing].portion
        for column, habit in self._source.columns.items():
            if column in values:
                notation = self._notation(habit, rng)
                cells[column], readings[column] = notation.write(values[column], portion)
            else:
                cells[column] = habit.placeholder
        return cells, readings

    def _notation(self, habit: FigureHabit, rng: random.Random) -> Notation:
        if habit.scope is None:
            return rng.choice(habit.notations)
        return habit.notations[-1 if habit.differs_in(self._listing) else 0]

    def _may_be_mistyped(self, column: int) -> bool:
        # Near the day of a change, a slip could be taken for the other unit.
        scope = self._source.columns[column].scope
        is_dated = scope is not None and scope.changes
        return not is_dated and self._universe.shows_unit(self._listing.thing, column)

    def _is_far(self, column: int, reading: Reading | None) -> bool:
        known = self._universe.lead_figure(self._listing.thing, column)
        return self._universe.precisions[column].cost(reading, known) == FAR
