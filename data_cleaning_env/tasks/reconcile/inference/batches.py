"""Finds a column that one feed converted, where every row still keeps the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.reconcile.checks.conversions import SCALINGS, Conversion
from data_cleaning_env.tasks.reconcile.checks.layout import Row, put
from data_cleaning_env.tasks.reconcile.checks.totals import Group
from data_cleaning_env.tasks.reconcile.inference.candidates import suspects_of
from data_cleaning_env.tasks.reconcile.inference.worksheet import Worksheet

# Less than this could be chance.
_FEWEST_ROWS = 5
_FEWEST_GROUPS = 3


class Hypothesis(NamedTuple):
    column: int
    conversion: Conversion
    # A column, such as the feed, and its value. Empty for the whole table.
    scope: Row


class Support(NamedTuple):
    """How many groups agree once a conversion is undone, and a summed column's values by id."""

    groups: int
    measure: int
    values: dict[int, int]
    hypothesis: Hypothesis


def undo_conversion(sheet: Worksheet, established: set[Hypothesis]) -> bool:
    """Applies the conversion that closes the most groups, unless another closes as many.

    One that is established needs only one more group, which other faults had obscured.
    """
    found = [
        each
        for each in _supports(sheet, established)
        if each.hypothesis in established
        or (each.groups >= _FEWEST_GROUPS and len(each.values) >= _FEWEST_ROWS)
    ]
    for best in sorted(found, key=lambda each: -each.groups):
        rivals = (
            each
            for each in found
            if each.groups >= best.groups
            and each.measure == best.measure
            and any(best.values.get(id, value) != value for id, value in each.values.items())
        )
        if not any(rivals):
            established.add(best.hypothesis)
            at = best.measure
            for id, value in best.values.items():
                sheet.convert(id, at, put(sheet.rows[id], at, value))
            return True
    return False


def _supports(sheet: Worksheet, established: set[Hypothesis]) -> Iterator[Support]:
    slots = sheet.totals.slots
    for measure in slots:
        scopes: dict[Row, list[int]] = defaultdict(list)
        for id, _ in suspects_of(sheet, measure):
            row = sheet.rows[id]
            if row[measure] is not None and not sheet.evidence.is_broken(row):
                for scope in [(at, row[at]) for at in sheet.layout.scopes] or [()]:
                    scopes[scope].append(id)
        # An operand that nothing sums shows in the sums of its result.
        operands = [
            at
            for formula in sheet.evidence.rules.formulas
            for at in (formula.left, formula.right)
            if formula.target == measure and at not in slots
        ]
        for scope, ids in scopes.items():
            known = sorted(
                (each for each in established if each.scope == scope and each.column == measure),
                key=repr,
            )
            members = _members(sheet, measure, ids)
            tried = [*known, *_offsets(members, measure, scope)]
            for at in (measure, *operands):
                tried += [Hypothesis(at, each, scope) for each in SCALINGS]
            for hypothesis in dict.fromkeys(tried):
                if len(ids) >= _FEWEST_ROWS or hypothesis in established:
                    support = _support(sheet, hypothesis, measure, ids, members)
                    if support.groups:
                        yield support


def _members(sheet: Worksheet, measure: int, ids: Sequence[int]) -> list[tuple[int, Sequence[int]]]:
    """The gap of each group that these rows are in, with those of them that are in it."""
    groups: dict[tuple[Group, int], list[int]] = defaultdict(list)
    for id in ids:
        entries = sheet.evidence.entries(sheet.rows[id])
        for number, slot in sheet.totals.slots[measure]:
            groups[entries[number][0], slot].append(id)
    gaps = sheet.gaps
    return [(gaps[group][at], ids) for (group, at), ids in groups.items() if not gaps[group][0]]


def _offsets(
    members: Sequence[tuple[int, Sequence[int]]], measure: int, scope: Row
) -> list[Hypothesis]:
    each_row = Counter(gap // len(ids) for gap, ids in members if not gap % len(ids))
    return [Hypothesis(measure, Conversion(offset=-by), scope) for by, _ in each_row.most_common(2)]


def _support(
    sheet: Worksheet,
    hypothesis: Hypothesis,
    measure: int,
    ids: Sequence[int],
    members: Sequence[tuple[int, Sequence[int]]],
) -> Support:
    at, values, deltas = hypothesis.column, {}, dict.fromkeys(ids, 0)
    for id in ids:
        row = sheet.rows[id]
        value = None if row[at] is None else hypothesis.conversion.undo(row[at])
        if value is not None and value != row[at]:
            if at != measure:
                value = sheet.evidence.rules.recalculated(put(row, at, value), at)[measure]
            values[id], deltas[id] = value, value - row[measure]
    closed = [ids for gap, ids in members if gap == sum(map(deltas.__getitem__, ids))]
    confirmed = {id: values[id] for ids in closed for id in ids if deltas[id]}
    return Support(len(closed), measure, confirmed, hypothesis)
