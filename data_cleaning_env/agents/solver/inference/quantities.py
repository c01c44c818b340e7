"""Columns of numbers, into which units and other people's ways of writing have crept."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from data_cleaning_env.agents.solver.forms import ExpectedForm
from data_cleaning_env.agents.solver.forms.base import LOOKALIKE_DIGITS
from data_cleaning_env.agents.solver.forms.numbers import PLAIN_NUMBER, read_amount, written
from data_cleaning_env.agents.solver.inference.sampling import share

_SPELLINGS = (
    "% percent pct",
    "$ usd dollar",
    "€ eur euro",
    "£ gbp",
    "₹ inr rs rupee",
    "°c c celsius",
    "°f f fahrenheit",
    "oz ounce",
    "lb pound",
    "kg kilo kilogram",
    "g gr gram",
    "mg milligram",
    "l litre liter",
    "ml millilitre milliliter",
    "km kilometre kilometer",
    "m metre meter",
    "cm centimetre centimeter",
    "mm millimetre millimeter",
    "mi mile",
    "ft foot feet",
    "in inch inche",
    "h hr hour",
    "min minute",
    "s sec second",
    "y yr year",
    "pc piece",
)
_UNIT_OF = {word: line.split()[0] for line in _SPELLINGS for word in line.split()}
_GROUPED = re.compile("[0-9]{1,3}(?:,[0-9]{3})*")
_UNGROUPED = re.compile("[1-9][0-9]{3,17}")
# Binary floating point leaves digits past these that no one wrote.
_MEANT_DIGITS = 14


def unit_named(text: str) -> str | None:
    """One name for all spellings of the unit that the text begins with."""
    word = re.split(r"[\s.]", text.lower())[0]
    singular = word.removesuffix("s") if len(word) > 2 else word
    return _UNIT_OF.get(singular) or (singular if len(word) > 2 and word.isalpha() else None)


@dataclass(frozen=True)
class Quantity(ExpectedForm):
    # None where values have as many as they need.
    decimals: int | None
    # Whether, among such values, a whole number ends in `.0`. None if that is not settled.
    point_zero: bool | None
    # The one that may be dropped, as the whole column is in it.
    unit: str | None
    # Whether commas are out of place here.
    drops_commas: bool
    # The greatest value that is written in the usual way.
    high: Decimal | None

    def fits(self, value: str) -> bool:
        return PLAIN_NUMBER.fullmatch(value) is not None and self._restyled(value) == value

    def mend(self, value: str) -> str | None:
        if PLAIN_NUMBER.fullmatch(value):
            return self._restyled(value)
        as_digits = value.translate(LOOKALIKE_DIGITS)
        # A letter at the end of a whole number may well be meant: house 12B, 5l of oil.
        is_misread = re.search(r"[0-9]O*$|\.", value) and re.search("[0-9]", value)
        if is_misread and PLAIN_NUMBER.fullmatch(as_digits):
            return as_digits
        amount = read_amount(value)
        if amount is None or ("," in value and not self.drops_commas):
            return None
        if amount.unit and (self.unit is None or unit_named(amount.unit) != self.unit):
            return None
        if not amount.unit and "," not in value:
            return None
        number = amount.readings[0]
        if self.high is not None and number > 10 * self.high:
            if self.unit == "%":
                number /= 100
            elif self.decimals != 0:
                number = amount.readings[-1]
        return self._restyled(written(Decimal(f"{number:.{_MEANT_DIGITS}g}"), None))

    def _restyled(self, plain: str) -> str:
        """The same number, with the column's count of decimals if that loses nothing."""
        number = Decimal(plain)
        decimals = self.decimals
        if decimals is None and self.point_zero is not None and number == int(number):
            decimals = int(self.point_zero)
        # One that is far too large is in another unit, and new decimals would only hide that.
        if decimals is None or (self.high is not None and number > 3 * abs(self.high)):
            return plain
        styled = written(number, decimals)
        return styled if Decimal(styled) == number else plain


class Grouped(ExpectedForm):
    """Whole numbers with a comma between thousands."""

    def fits(self, value: str) -> bool:
        return _GROUPED.fullmatch(value) is not None

    def mend(self, value: str) -> str | None:
        return f"{int(value):,}" if _UNGROUPED.fullmatch(value) else None


def guess_grouped(sample: Counter[str]) -> Grouped | None:
    with_commas = share(sample, lambda value: "," in value)
    is_usual = with_commas > 2 * share(sample, _UNGROUPED.fullmatch)
    return Grouped() if is_usual and share(sample, _GROUPED.fullmatch) > 0.7 else None


def guess_quantity(sample: Counter[str]) -> Quantity | None:
    amounts = {value: amount for value in sample if (amount := read_amount(value))}
    if share(sample, amounts.__contains__) < 0.85:
        return None
    plain = Counter({value: n for value, n in sample.items() if PLAIN_NUMBER.fullmatch(value)})
    spellings: Counter[str] = Counter()
    for value, amount in amounts.items():
        if amount.unit:
            spellings[amount.unit] += sample[value]
    unit = _main_unit(spellings)
    # A unit that most values spell alike is part of the column's form, and no error.
    if plain.total() < 0.5 * sample.total() and not (unit and _is_unsettled(spellings, sample)):
        return None
    with_commas = sum(count for value, count in sample.items() if "," in value)
    could_have_commas = share(plain, lambda value: "." in value or len(value) > 3) * plain.total()
    large_plain = any(abs(Decimal(value)) >= 1000 for value in plain)
    groups_thousands = any(re.search(r"\d,\d{3}\b", value) for value in sample) and not large_plain
    decimals = _usual([_decimals(value) for value in plain.elements()], 0.7)
    whole = ["." in value for value in plain.elements() if Decimal(value) == int(Decimal(value))]
    point_zero = _usual(list(map(int, whole)), 0.7)
    return Quantity(
        decimals=decimals if decimals is None or _pads_with_zeros(plain, decimals) else None,
        point_zero=None if point_zero is None or _has_longer_zeros(plain) else bool(point_zero),
        unit=unit,
        drops_commas=with_commas < could_have_commas and not groups_thousands,
        high=max(
            (Decimal(each) for each in plain if decimals in (None, _decimals(each))), default=None
        ),
    )


def _main_unit(spellings: Counter[str]) -> str | None:
    units: Counter[str | None] = Counter()
    for spelling, count in spellings.items():
        units[unit_named(spelling)] += count
    for unit, count in units.most_common(1):
        if count >= 0.8 * units.total() and (count > 2 or unit in _UNIT_OF):
            return unit
    return None


def _is_unsettled(spellings: Counter[str], sample: Counter[str]) -> bool:
    """Whether no spelling of the unit, its plural included, is the usual one."""
    merged: Counter[str] = Counter()
    for spelling, count in spellings.items():
        merged[spelling.removesuffix("s")] += count
    return max(merged.values()) < 0.5 * sample.total()


def _decimals(plain: str) -> int:
    return len(plain.partition(".")[2])


def _usual(numbers: list[int], least_share: float) -> int | None:
    for number, count in Counter(numbers).most_common(1):
        if count >= least_share * len(numbers):
            return number
    return None


def _pads_with_zeros(plain: Counter[str], decimals: int) -> bool:
    """Nine in ten prices have two decimals even where 12.50 is always written 12.5."""
    padded = share(plain, lambda value: _decimals(value) == decimals and value.endswith("0"))
    shorter = share(plain, lambda value: _decimals(value) < decimals)
    longer = share(plain, lambda value: _decimals(value) > decimals)
    return decimals == 0 or (padded > 0.25 * shorter and longer < 0.02)


def _has_longer_zeros(plain: Counter[str]) -> bool:
    """Whether whole numbers are written with more zeros than one, as prices are."""
    return any(value.endswith(".00") for value in plain)
