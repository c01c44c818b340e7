"""Faults in all that one feed sent for a period."""

from collections.abc import Callable, Iterable
from operator import neg
from statistics import mode

from data_cleaning_env.tasks.reconcile.checks.conversions import (
    MINOR_UNITS,
    TAX_FACTORS,
    Conversion,
)
from data_cleaning_env.tasks.reconcile.checks.layout import Row, clock_after, put, swapped
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault
from data_cleaning_env.tasks.reconcile.model import Field

_SAMPLE = 20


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
    """A result is worked out from the wrong operand, so that the row looks valid."""
    return _rewritten(table, at, conversion.apply, what, recalculate=at in table.entered)


def _convertible(table: CleanTable, suits: Callable[[Field], object]) -> int:
    """A number that can be wrong with no rule broken, or failing that any other."""
    columns = [at for at in table.numbers if suits(table.layout.fields[at])]
    return table.pick([at for at in columns if at in table.entered] or columns)


def _signed(table: CleanTable, columns: Iterable[int]) -> int:
    return table.pick(at for at in columns if any((row[at] or 0) < 0 for row in table.rows))


def _is_delay(table: CleanTable, at: int) -> bool:
    return any(at in each.columns and each.target in table.clocks for each in table.rules.formulas)


def _recoverable(table: CleanTable) -> list[int]:
    """Numbers that a rule gives back, whatever became of them."""
    return [at for at in table.numbers if at in table.calculated or at in table.copied]


def minor_units(table: CleanTable) -> Fault:
    at = _convertible(table, lambda field: field.money)
    return _converted(table, at, Conversion(MINOR_UNITS), "came in hundredths")


def tax_included(table: CleanTable) -> Fault:
    at, factor = _convertible(table, lambda field: field.money), table.pick(TAX_FACTORS)
    return _converted(table, at, Conversion(factor), f"had {factor - 1:.1%} tax added")


def other_unit(table: CleanTable) -> Fault:
    at = _convertible(table, lambda field: field.units)
    factor = table.pick(table.layout.fields[at].units)
    return _converted(table, at, Conversion(factor), f"came in another unit, {factor} to one")


def doubled(table: CleanTable) -> Fault:
    """As a join to two matching rows does, before a sum."""
    terms = [at for each in table.rules.formulas if not each.is_product for at in each.columns]
    at = table.pick(at for at in table.entered if at in table.summed and at not in terms)
    return _converted(table, at, Conversion(2), "was counted twice")


def reversed_sign(table: CleanTable) -> Fault:
    at = _signed(table, table.numbers)
    # A feed that counts a delay the other way still reads its clocks as before.
    recalculate = at in table.entered and not _is_delay(table, at)
    return _rewritten(table, at, neg, "had the opposite sign", recalculate)


def unsigned(table: CleanTable) -> Fault:
    at = _signed(table, _recoverable(table))
    return _rewritten(table, at, abs, "lost its minus signs", share=1.5)


def negatives_zeroed(table: CleanTable) -> Fault:
    at = _signed(table, _recoverable(table))
    return _rewritten(table, at, lambda value: max(0, value), "was 0 where negative", share=1.5)


def constant_added(table: CleanTable) -> Fault:
    """Such as taxi time in a flying time, or a surcharge in a price."""
    at = table.pick(at for at in table.entered if not _is_delay(table, at))
    sizes = sorted(abs(row[at] or 0) for row in table.rows)
    offset = max(1, round(sizes[len(sizes) // 2] * table.rng.uniform(0.05, 0.2)))
    what = f"had {offset / 10 ** table.layout.fields[at].decimals:g} added"
    return _converted(table, at, Conversion(offset=offset), what)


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
    def shows(pair: tuple[int, int]) -> bool:
        """The two operands of a sum may change places, and no rule shows it."""
        sample = table.rng.choices(table.rows, k=_SAMPLE)
        return sum(table.evidence.is_broken(swapped(row, *pair)) for row in sample) > _SAMPLE / 2

    a, b = table.pick(filter(shows, table.rules.swappable))
    what = f"{table.name(a)} and {table.name(b)} changed places"
    return table.throughout(table.period(), lambda row: swapped(row, a, b), what)


def dropped_column(table: CleanTable) -> Fault:
    at = table.pick(dict.fromkeys(table.calculated + table.copied))
    return _rewritten(table, at, lambda value: None, "was not sent")


def default_value(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.copied if table.values(at))
    usual = mode(table.values(at))
    return _rewritten(table, at, lambda value: usual, "was filled with its commonest value")


# Where the schema allows, every row still keeps its rules.
SILENT = (minor_units, tax_included, other_unit, doubled, constant_added, clock_drift)
OTHERS = (
    reversed_sign,
    unsigned,
    negatives_zeroed,
    rounded,
    capped,
    time_zone,
    twelve_hour_clock,
    swapped_columns,
    dropped_column,
    default_value,
)
