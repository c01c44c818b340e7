"""Faults in all that one feed sent for a period."""

from collections.abc import Callable, Iterable
from itertools import combinations
from statistics import mode

from data_cleaning_env.tasks.reconcile.checks.conversions import (
    MINOR_UNITS,
    TAX_FACTORS,
    Conversion,
)
from data_cleaning_env.tasks.reconcile.checks.layout import Row, clock_after, put
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault


def _rewritten(
    table: CleanTable,
    at: int,
    change: Callable[[int], object],
    what: str,
    recalculate: bool = False,
    share: float = 1,
) -> Fault:
    def show(row: Row) -> Row:
        if row[at] is None or (value := change(row[at])) == row[at]:
            return row
        row = put(row, at, value)
        return table.rules.recalculated(row, at) if recalculate else row

    if recalculate and at in table.calculated:
        what += ", and what is calculated from it followed"
    return table.throughout(table.period(share), show, f"{table.name(at)} {what}")


def _converted(table: CleanTable, at: int, conversion: Conversion, what: str) -> Fault:
    """Where the column is an operand, its result is mostly worked out from the wrong value."""
    is_operand = any(at in (each.left, each.right) for each in table.rules.formulas)
    # A feed that changes the unit of a delay still reads its clocks as before.
    with_clock = any(
        at in each.columns and each.target in table.clocks for each in table.rules.formulas
    )
    recalculate = is_operand and not with_clock and table.rng.random() < 0.75
    return _rewritten(table, at, conversion.apply, what, recalculate)


def _money(table: CleanTable) -> int:
    return table.pick(at for at in table.numbers if table.layout.fields[at].money)


def _signed(table: CleanTable, columns: Iterable[int]) -> int:
    return table.pick(at for at in columns if any((row[at] or 0) < 0 for row in table.rows))


def _recoverable(table: CleanTable) -> list[int]:
    """Numbers that a rule gives back, whatever became of them."""
    return [at for at in table.numbers if at in table.calculated or at in table.copied]


def minor_units(table: CleanTable) -> Fault:
    return _converted(table, _money(table), Conversion(MINOR_UNITS), "came in hundredths")


def tax_included(table: CleanTable) -> Fault:
    factor = table.pick(TAX_FACTORS)
    return _converted(table, _money(table), Conversion(factor), f"had {factor - 1:.1%} tax added")


def other_unit(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.numbers if table.layout.fields[at].units)
    factor = table.pick(table.layout.fields[at].units)
    return _converted(table, at, Conversion(factor), f"came in another unit, {factor} to one")


def reversed_sign(table: CleanTable) -> Fault:
    at = _signed(table, table.numbers)
    return _converted(table, at, Conversion(-1), "had the opposite sign")


def unsigned(table: CleanTable) -> Fault:
    at = _signed(table, _recoverable(table))
    return _rewritten(table, at, abs, "lost its minus signs", share=1.5)


def negatives_zeroed(table: CleanTable) -> Fault:
    at = _signed(table, _recoverable(table))
    return _rewritten(table, at, lambda value: max(0, value), "was 0 where negative", share=1.5)


def constant_added(table: CleanTable) -> Fault:
    """Such as taxi time in a flying time, or a handling fee in an amount."""
    at = table.pick(at for at in table.summed if at not in table.copied)
    sizes = sorted(abs(row[at] or 0) for row in table.rows)
    offset = max(1, round(sizes[len(sizes) // 2] * table.rng.uniform(0.05, 0.2)))
    what = f"had {offset / 10 ** table.layout.fields[at].decimals:g} added"
    return _rewritten(table, at, Conversion(offset=offset).apply, what)


def rounded(table: CleanTable) -> Fault:
    at = table.pick(_recoverable(table))
    scale = 10 ** table.layout.fields[at].decimals
    step = scale if scale > 1 else table.pick((5, 10))
    what = f"was rounded to the nearest {step // scale}"
    return _rewritten(table, at, lambda value: (value + step // 2) // step * step, what)


def capped(table: CleanTable) -> Fault:
    at = table.pick(_recoverable(table))
    scale = 10 ** table.layout.fields[at].decimals
    ordered = sorted(row[at] or 0 for row in table.rows)
    limit = max(1, ordered[len(ordered) * 4 // 5] // (5 * scale)) * 5 * scale
    what = f"was cut off at {limit // scale}"
    return _rewritten(table, at, lambda value: min(limit, value), what, share=2)


def time_zone(table: CleanTable) -> Fault:
    at, hours = table.pick(table.clocks), table.pick((-3, -1, 1, 4, 5))
    what = f"was read in another time zone, {hours:+} h"
    return _rewritten(table, at, lambda clock: clock_after(clock, 60 * hours), what)


def clock_drift(table: CleanTable) -> Fault:
    """Every row still keeps its rules, since the delay is worked out from the wrong clock."""
    at = table.pick(each.target for each in table.rules.formulas if each.target in table.clocks)
    late = table.pick((-60, 60, table.rng.randint(4, 19), -table.rng.randint(4, 19)))
    what = f"came from a clock that was {late:+} minutes out"
    return _rewritten(table, at, lambda clock: clock_after(clock, late), what, recalculate=True)


def twelve_hour_clock(table: CleanTable) -> Fault:
    def show(clock: int) -> int:
        return (clock // 100 % 12 or 12) * 100 + clock % 100

    return _rewritten(table, table.pick(table.clocks), show, "was on a 12-hour clock")


def swapped_columns(table: CleanTable) -> Fault:
    def form(at: int) -> tuple[object, ...]:
        field = table.layout.fields[at]
        return field.type, field.role, field.decimals, field.note

    pairs = combinations(_recoverable(table) + table.clocks, 2)
    a, b = table.pick(pair for pair in pairs if form(pair[0]) == form(pair[1]))
    what = f"{table.name(a)} and {table.name(b)} changed places"
    return table.throughout(table.period(), lambda row: put(put(row, a, row[b]), b, row[a]), what)


def dropped_column(table: CleanTable) -> Fault:
    at = table.pick(dict.fromkeys(table.calculated + table.copied))
    return _rewritten(table, at, lambda value: None, "was not sent")


def default_value(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.copied if table.values(at))
    usual = mode(table.values(at))
    return _rewritten(table, at, lambda value: usual, "was filled with its commonest value")


KINDS = (
    minor_units,
    tax_included,
    other_unit,
    reversed_sign,
    unsigned,
    negatives_zeroed,
    constant_added,
    rounded,
    capped,
    time_zone,
    clock_drift,
    twelve_hour_clock,
    swapped_columns,
    dropped_column,
    default_value,
)
