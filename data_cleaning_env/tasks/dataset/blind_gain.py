"""What a statement that reads no row would earn from some faults.

Where a price is looked up and an amount is calculated, most faults only break a stated rule, and
one UPDATE that enforces the rules would mend them all. The shipped data sets are laid out so that
it cannot. A user's are not, so their faults are chosen for it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import fmean

from data_cleaning_env.tasks.reconcile.checks.layout import Row, put
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault, Item

# What a blind statement leaves of one item's rows: each of these, with the same chance.
Statement = Callable[[CleanTable, Item], Sequence[tuple[Row, ...]]]

_ITEMS_TRIED = 20
# A statement that is a little narrower avoids some of its errors, so they count for less.
_LOSS_SHARE = 0.5


class BlindGain:
    """Counted in kinds: 1 for a fault that a statement mends, and -1 for one that it gets wrong."""

    def __init__(self, most: float) -> None:
        self._most = most
        # For each statement, by the fault's explanation.
        self._gains: dict[str, list[float]] = {}

    def admits(self, table: CleanTable, faults: Sequence[Fault]) -> bool:
        """Whether the last of these faults may join the others."""
        *others, new = faults
        gains = [_gain(table, each, new) for each in _STATEMENTS]
        standing = [self._gains[each.explanation] for each in others]
        if any(
            gain > 0 and gain + sum(rest) > self._most
            for gain, *rest in zip(gains, *standing, strict=True)
        ):
            return False
        self._gains[new.explanation] = gains
        return True

    def outcome(self, explanations: Iterable[str]) -> float:
        """About what the best statement earns, where these faults were certified."""
        return max(map(fmean, zip(*(self._gains[each] for each in explanations), strict=True)))


def _gain(table: CleanTable, statement: Statement, fault: Fault) -> float:
    gain = fmean(
        fmean(
            0 if left == item.shown else 1 if left == (table.rows[item.source],) else -1
            for left in statement(table, item)
        )
        if item.source is not None
        else 0
        for item in fault.items[:_ITEMS_TRIED]
    )
    return max(gain, _LOSS_SHARE * gain)


def _keep_one(table: CleanTable, item: Item) -> list[tuple[Row, ...]]:
    is_repeat = len(item.shown) > len(set(map(table.layout.key, item.shown)))
    return [(row,) for row in item.shown] if is_repeat else [item.shown]


def _enforce(
    table: CleanTable, item: Item, *, lookups: bool, formulas: bool, delays: bool = False
) -> list[tuple[Row, ...]]:
    """With `delays`, a clock is trusted and its delay is calculated."""

    def enforced(row: Row) -> Row:
        for lookup in table.rules.lookups if lookups else ():
            if entry := lookup.find(row):
                row = lookup.with_values(row, entry.values)
        for formula in table.rules.formulas if formulas else ():
            at = formula.right if delays and formula.target in table.clocks else formula.target
            if (value := formula.solve(row, at)) is not None:
                row = put(row, at, value)
        return row

    return [tuple(map(enforced, item.shown))]


_STATEMENTS: tuple[Statement, ...] = (
    _keep_one,
    partial(_enforce, lookups=True, formulas=False),
    partial(_enforce, lookups=False, formulas=True),
    partial(_enforce, lookups=True, formulas=True),
    partial(_enforce, lookups=True, formulas=True, delays=True),
)
