"""Searches for a set of changes to a mended table that leaves every total as it is."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

OwnerT = TypeVar("OwnerT", bound=Hashable)

# A rival may blame so many sound rows, in place of as many faulty ones.
_MOST_BLAMED = 3
# Past these limits a rival is taken to be possible.
_MOST_MOVERS = 8
_MOST_TRIES = 1500


class Swap(NamedTuple):
    """Another way to treat one row.

    Args:
        owner: The row, or its true repair. A set has one swap at most for each.
        moves: What it adds to each figure of the mended table.
        cost: How many more causes it supposes: -1 if it only takes a repair back.
    """

    owner: Hashable
    moves: Mapping[Hashable, int]
    cost: int


def in_doubt(swaps: Sequence[Swap], owners: Iterable[OwnerT]) -> list[OwnerT]:
    """Those with a swap in a set that moves no figure, and supposes no more causes."""
    possible = _possible(swaps)
    movers = _movers(possible)
    by_owner = defaultdict(list)
    for swap in possible:
        by_owner[swap.owner].append(swap)
    return [owner for owner in owners if any(_balances(each, movers) for each in by_owner[owner])]


def _movers(swaps: Iterable[Swap]) -> Mapping[tuple[Hashable, bool], list[Swap]]:
    """By each figure, and whether they raise it."""
    movers = defaultdict(list)
    for swap in swaps:
        for figure, by in swap.moves.items():
            movers[figure, by > 0].append(swap)
    return movers


def _possible(swaps: Sequence[Swap]) -> Sequence[Swap]:
    """Rules out each swap that moves some figure which no choice of the others moves back."""
    movers = _movers(swaps)

    def can_return(swap: Swap, figure: Hashable, by: int) -> bool:
        back, on = movers[figure, by < 0], movers[figure, by > 0]
        if back and len(back) + len(on) > _MOST_MOVERS:
            return True
        sums = {by}
        for other in (*back, *on) if back else ():
            if other.owner != swap.owner:
                sums |= {each + other.moves[figure] for each in sums}
        return 0 in sums

    left = [swap for swap in swaps if all(can_return(swap, *each) for each in swap.moves.items())]
    return left if len(left) == len(swaps) else _possible(left)


def _balances(first: Swap, movers: Mapping[tuple[Hashable, bool], Sequence[Swap]]) -> bool:
    """Depth first: some swap of the set must move back the figure that the fewest can."""
    stack: list[tuple[list[Swap], Mapping[Hashable, int]]] = [([first], {})]
    tries = 0
    while stack:
        chosen, before = stack.pop()
        moved = dict(before)
        for figure, by in chosen[-1].moves.items():
            if total := moved.pop(figure, 0) + by:
                moved[figure] = total
        if not moved and sum(each.cost for each in chosen) <= 0:
            return True
        back = min((movers[figure, by < 0] for figure, by in moved.items()), key=len, default=())
        if (tries := tries + len(back)) > _MOST_TRIES:
            return True
        owners, blamed = [each.owner for each in chosen], sum(each.cost > 0 for each in chosen)
        stack += [
            ([*chosen, swap], moved)
            for swap in back
            if swap.owner not in owners and blamed + swap.cost <= _MOST_BLAMED
        ]
    return False
