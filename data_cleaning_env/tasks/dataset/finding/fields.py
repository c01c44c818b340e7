"""What kind of value a column holds, which decides the faults that suit it."""

from data_cleaning_env.tasks.dataset.finding.series import Series
from data_cleaning_env.tasks.reconcile.model import Field

_MONEY = frozenset(
    """
    amount price cost total subtotal fee fare revenue sale freight tax vat net gross balance salary
    wage pay paid payment charge debit credit profit spend income usd eur gbp
    """.split()  # noqa: SIM905
)
# The factor to another unit that a feed could use, by the words of a name.
_UNITS = {
    12: {"quantity", "qty", "unit", "piece", "stock"},
    60: {"minute", "hour", "time", "duration", "delay"},
    1.609344: {"distance", "mile"},
    2.20462: {"weight", "kg", "mass"},
}
_THOUSANDS = 1000


def number_field(series: Series) -> Field:
    if series.is_clock:
        return Field(series.name, series.type, "clock")
    units = tuple(factor for factor, names in _UNITS.items() if names.intersection(series.words))
    # A unit_price is money, and total_units are not.
    money = not _MONEY.isdisjoint(series.words[-1:] if units else series.words)
    units = () if money else units or (_THOUSANDS,)
    return Field(series.name, series.type, "number", series.decimals or 0, money=money, units=units)
