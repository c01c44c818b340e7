"""Checks that a habit of some rows is shown by enough of them, and where it starts and stops.

A witness is a row that can be linked without the habit's columns, and whose figure the lead has.
"""

from collections.abc import Sequence
from itertools import islice

from data_cleaning_env.tasks.merge.certification import Certifier
from data_cleaning_env.tasks.merge.evidence import CELL_TOLERANCE, FAR, Reading
from data_cleaning_env.tasks.merge.habits.scopes import DAYS, Listing, Scope
from data_cleaning_env.tasks.merge.rows import Row
from data_cleaning_env.tasks.merge.sources import Source, Universe

_LEAST_WITNESSES = 5
# Remeasured figures give a unit's factor only roughly, so some witnesses must be exact copies.
_LEAST_COPIES = 3


def unclear_rows(
    universe: Universe, certifier: Certifier, source: Source, rows: Sequence[Row]
) -> set[Listing]:
    """Those with a figure whose habit a reader could not tell."""
    columns = [
        _ScopedColumn(universe, certifier, source, column, habit.scope)
        for column, habit in source.columns.items()
        if habit.scope
    ]
    unclear: set[Listing] = set()
    # A row that goes for one column may have been another's witness.
    while found := {listing for column in columns for listing in column.unclear(rows)}:
        unclear |= found
        rows = [row for row in rows if row.listing not in found]
    return unclear


class _ScopedColumn:
    def __init__(
        self, universe: Universe, certifier: Certifier, source: Source, column: int, scope: Scope
    ) -> None:
        self._universe, self._certifier = universe, certifier
        self._column, self._scope = column, scope
        self._habit, self._precision = source.columns[column], universe.precisions[column]
        self._columns = {column, self._habit.swapped_with}

    def unclear(self, rows: Sequence[Row]) -> list[Listing]:
        covered = [row for row in rows if self._scope.covers(row.listing)]
        if not self._is_shown(covered):
            return [row.listing for row in covered if row.record.figures[self._column]]
        near = [
            row
            for row in rows
            if row.record.figures[self._column] and self._scope.office in (None, row.listing.office)
        ]
        return [listing for day in self._scope.changes for listing in self._around(day, near)]

    def _is_shown(self, covered: Sequence[Row]) -> bool:
        def has(least: int, rows: Sequence[Row]) -> bool:
            return len(list(islice(filter(self._is_witness, rows), least))) == least

        if (other := self._habit.swapped_with) is not None:
            return has(_LEAST_WITNESSES, [row for row in covered if self._looks_wrong(row, other)])
        if self._habit.needs_portion:
            odd = [row for row in covered if self._looks_wrong(row, self._column)]
            return has(_LEAST_WITNESSES, odd)
        # A factor of 1 or -1 needs no exact copy to be recognised.
        if abs(self._habit.notations[-1].unit.factor) == 1:
            return has(_LEAST_WITNESSES, covered)
        copies = [row for row in covered if self._is_copy(row)]
        return has(_LEAST_WITNESSES, covered) and has(_LEAST_COPIES, copies)

    def _around(self, change: int, rows: Sequence[Row]) -> list[Listing]:
        """The rows between the last witness before that day and the first from it on."""
        near = sorted(rows, key=lambda row: abs(row.listing.day - change))
        before = (row for row in near if row.listing.day < change and self._is_witness(row))
        after = (row for row in near if row.listing.day >= change and self._is_witness(row))
        last = next((row.listing.day for row in before), -1)
        first = next((row.listing.day for row in after), DAYS)
        return [row.listing for row in near if last < row.listing.day < first]

    def _is_witness(self, row: Row) -> bool:
        thing, figures = row.listing.thing, row.record.figures
        if row.mistyped is not None or not figures[self._column]:
            return False
        others = tuple(None if at in self._columns else each for at, each in enumerate(figures))
        return (
            self._universe.shows_unit(thing, self._column)
            and self._certifier.has_rival(row.record._replace(figures=others), thing) is not None
        )

    def _is_copy(self, row: Row) -> bool:
        known = self._universe.lead_figure(row.listing.thing, self._column)
        if not known or not (reading := row.record.figures[self._column]):
            return False
        most_slack = CELL_TOLERANCE / 2 * self._precision.scale(known.value)
        return abs(reading.value - known.value) <= reading.slack <= most_slack

    def _looks_wrong(self, row: Row, column: int) -> bool:
        """Whether its cell is far from the truth, if taken as a plain figure of that column."""
        cell, truth = row.cells[self._column], self._universe.truths[row.listing.thing]
        return isinstance(cell, float) and (
            self._universe.precisions[column].cost(Reading(cell), truth.figures[column]) == FAR
        )
