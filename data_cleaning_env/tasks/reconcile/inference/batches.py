"""Finds a column that one feed converted, where every row still keeps the rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from data_cleaning_env.tasks.reconcile.checks.conversions import SCALINGS, Conversion
from data_cleaning_env.tasks.reconcile.checks.layout import Row, put
from data_cleaning_env.tasks.reconcile.checks.totals import Group
from data_cleaning_env.tasks.reconcile.inference.worksheet import Worksheet

# Less than this could be chance.
_FEWEST_ROWS = 5
_FEWEST_GROUPS = 3
_LEAST_SHARE_OF_GROUPS = 0.2

# A conversion is first tried on so many of the smallest groups, with no more suspects each.
_SCREENED = 40
_EVERYWHERE: Row = ()


class _Gap(NamedTuple):
    """One group's, in one column."""

    summary: int
    size: int
    suspects: Sequence[int]


class Hypothesis(NamedTuple):
    column: int
    conversion: Conversion
    # The summed column that shows it: the same, or one that is calculated from it.
    measure: int
    # A column, such as the feed, and its value. Empty for the whole table.
    scope: Row
    # The first and the last day. Empty for all days.
    days: tuple[str, ...] = ()

    def undone(self, row: Row, date: int | None) -> int | None:
        """The column's value before, if this may have changed it."""
        value = row[self.column]
        if value is None or (self.scope and row[self.scope[0]] != self.scope[1]):
            return None
        if self.days and date is not None and not self.days[0] <= str(row[date]) <= self.days[1]:
            return None
        before = self.conversion.undo(value)
        return None if before == value else before


def best_conversion(sheet: Worksheet, known: Collection[Hypothesis]) -> Hypothesis | None:
    """The new one that would make the most groups agree."""
    supports = {
        hypothesis: _support(sheet, hypothesis, ids, gaps)
        for hypothesis, ids, gaps in _hypotheses(sheet)
        if hypothesis not in known
    }
    return max(filter(supports.get, supports), key=supports.__getitem__, default=None)


def _hypotheses(sheet: Worksheet) -> Iterator[tuple[Hypothesis, Sequence[int], Sequence[_Gap]]]:
    slots = sheet.totals.slots
    for measure in slots:
        scopes: dict[Row, list[int]] = defaultdict(list)
        for id in sheet.suspects_of(measure):
            row = sheet.start[id]
            if row[measure] is not None and id not in sheet.broken:
                for scope in [(at, row[at]) for at in sheet.layout.scopes] or [_EVERYWHERE]:
                    scopes[scope].append(id)
        # An operand that nothing sums shows in the sums of its result.
        operands = [
            at
            for formula in sheet.evidence.rules.formulas
            for at in (formula.left, formula.right)
            if formula.target == measure and at not in slots
        ]
        for scope, suspects in scopes.items():
            for days, ids in _periods(sheet, suspects):
                gaps = _gaps(sheet, measure, ids)
                small = (each for each in gaps if len(each.suspects) <= _SCREENED)
                few = sorted(small, key=lambda each: len(each.suspects))[:_SCREENED]
                sample = [id for each in few for id in each.suspects]
                for at in (measure, *operands):
                    one_more = Hypothesis(at, Conversion(offset=1), measure, scope, days)
                    for each in (*SCALINGS, *_offsets(_deltas(sheet, one_more, sample), few)):
                        tried = one_more._replace(conversion=each)
                        if len(_closed(_deltas(sheet, tried, sample), few)) >= _FEWEST_GROUPS:
                            yield tried, ids, gaps


def _periods(sheet: Worksheet, ids: list[int]) -> list[tuple[tuple[str, ...], list[int]]]:
    """All of these rows, and those of each run of days, since other faults add stray suspects."""
    periods: list[tuple[tuple[str, ...], list[int]]] = [((), ids)]
    if (date := sheet.layout.date) is not None and len(ids) >= _FEWEST_ROWS:
        by_day = defaultdict(list)
        for id in ids:
            by_day[str(sheet.start[id][date])].append(id)
        runs = [list(run) for is_open, run in groupby(sheet.days, by_day.__contains__) if is_open]
        for run in runs if len(runs) > 1 else ():
            periods.append(((run[0], run[-1]), [id for day in run for id in by_day[day]]))
    return [each for each in periods if len(each[1]) >= _FEWEST_ROWS]


def _gaps(sheet: Worksheet, measure: int, ids: Sequence[int]) -> list[_Gap]:
    groups: dict[tuple[Group, int], list[int]] = defaultdict(list)
    for id in ids:
        for number, slot in sheet.totals.slots[measure]:
            groups[sheet.entries[id][number][0], slot].append(id)
    gaps = sheet.gaps
    return [
        _Gap(group[0], gaps[group][at], ids)
        for (group, at), ids in groups.items()
        if not gaps[group][0]
    ]


def _deltas(sheet: Worksheet, tried: Hypothesis, ids: Sequence[int]) -> dict[int, int]:
    """What undoing it would add to each row's summed column."""
    at, measure, deltas = tried.column, tried.measure, dict.fromkeys(ids, 0)
    for id in deltas:
        row = sheet.start[id]
        if (value := tried.undone(row, sheet.layout.date)) is not None:
            if at != measure:
                value = sheet.evidence.rules.recalculated(put(row, at, value), at)[measure]
            deltas[id] = value - row[measure]
    return deltas


def _offsets(of_one: Mapping[int, int], gaps: Sequence[_Gap]) -> list[Conversion]:
    """The constants that would close the most gaps, given what a constant of 1 would do."""
    steps = ((gap, sum(map(of_one.__getitem__, ids))) for _, gap, ids in gaps)
    found = Counter(gap // step for gap, step in steps if step and not gap % step)
    return [Conversion(offset=by) for by, _ in found.most_common(3)]


def _closed(deltas: Mapping[int, int], gaps: Sequence[_Gap]) -> list[_Gap]:
    return [each for each in gaps if each.size == sum(map(deltas.__getitem__, each.suspects))]


def _support(sheet: Worksheet, tried: Hypothesis, ids: Sequence[int], gaps: Sequence[_Gap]) -> int:
    """How many groups agree once it is undone, or 0 if that could be chance."""
    deltas = _deltas(sheet, tried, ids)
    closed = _closed(deltas, gaps)
    is_supported = (
        len(closed) >= max(_FEWEST_GROUPS, _LEAST_SHARE_OF_GROUPS * len(gaps))
        and len({id for each in closed for id in each.suspects if deltas[id]}) >= _FEWEST_ROWS
        and len({each.summary for each in closed}) >= min(2, len(sheet.totals.slots[tried.measure]))
    )
    return len(closed) if is_supported else 0
