"""Looks for other sets of repairs that would balance the same totals."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.checks.totals import Amounts, add
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet

OwnerT = TypeVar("OwnerT", bound=Hashable)

# With more sums than this in one figure, a swap is taken to be possible there.
_MOST_SUMS = 4096


def disputed(sheet: Worksheet) -> set[Row]:
    """The rows, as they started or were inserted, that another set of repairs treats otherwise."""
    content, start = sheet.layout.content, sheet.start

    def owner(repair: Repair) -> frozenset[Row]:
        return frozenset(map(content, [start[id] for id in repair.ids] or [repair.row or ()]))

    def undone(repair: Repair) -> list[Row]:
        return [sheet.rows[id] for id in repair.ids if id in sheet.rows]

    swaps: dict[Hashable, tuple[frozenset[Row], Amounts]] = {}
    made = {(owner(each), each.row and content(each.row)) for each in sheet.applied}
    for repair in sheet.considered:
        name = (owner(repair), repair.row and content(repair.row))
        if name not in made and name not in swaps:
            swaps[name] = name[0], sheet.effect(undone(repair), repair.row)
    for repair in sheet.applied:
        rows = [start[id] for id in repair.ids]
        must_change = any(map(sheet.evidence.is_broken, rows)) or (
            sheet.layout.unique and len(rows) > 1
        )
        if not must_change:
            effect = sheet.effect(undone(repair) if rows else [repair.row or ()], None)
            for row in rows:
                add(effect, sheet.evidence.entries(row))
            swaps[owner(repair)] = owner(repair), effect
    return {row for rows in in_doubt(list(swaps.values())) for row in rows}


def in_doubt(swaps: Sequence[tuple[OwnerT, Amounts]]) -> list[OwnerT]:
    """The owners of swaps that may be part of a set that leaves every total as it is.

    A swap is another way to mend one row, with what it does to the totals of the mended table.
    It is ruled out if, in some figure that it moves, no choice among the other rows' swaps moves
    the figure back. That may rule out others. What is left is in doubt, so no rival is missed.
    """
    moves = [
        [((group, at), by) for group, delta in effect.items() for at, by in enumerate(delta) if by]
        for _, effect in swaps
    ]
    movers: dict[Hashable, dict[int, int]] = defaultdict(dict)
    for number, figures in enumerate(moves):
        for figure, by in figures:
            movers[figure][number] = by

    def is_possible(number: int) -> bool:
        owner = swaps[number][0]
        return all(
            _can_sum_to(-by, [v for n, v in movers[figure].items() if swaps[n][0] != owner])
            for figure, by in sorted(moves[number], key=lambda each: len(movers[each[0]]))
        )

    left, before = list(range(len(swaps))), None
    while left != before:
        before, left = left, []
        for number in before:
            if is_possible(number):
                left.append(number)
            else:
                for figure, _ in moves[number]:
                    del movers[figure][number]
    return list(dict.fromkeys(swaps[number][0] for number in left))


def _can_sum_to(goal: int, values: Sequence[int]) -> bool:
    if abs(sum(value for value in values if value * goal > 0)) < abs(goal):
        return False
    sums = {0}
    for value in values:
        sums |= {each + value for each in sums}
        if goal in sums or len(sums) > _MOST_SUMS:
            return True
    return False
