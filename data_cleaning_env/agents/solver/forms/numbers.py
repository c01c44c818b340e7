"""Numbers, and the units, marks and signs that get into them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Self

from data_cleaning_env.agents.solver.forms.base import LOOKALIKE_DIGITS, ExpectedForm

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.([0-9]{1,20}))?")

_AMOUNT = re.compile(r"(-?)([^\d\s.,()+-]{0,3}) ?([+-]?\d[\d.,]{0,30}(?<=\d)) ?(\D*)", re.ASCII)
_POINT_STYLE = re.compile(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_COMMA_STYLE = re.compile(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+")

# How a value in the unit that is most often mistaken for this one becomes a value in this one.
_CONVERSIONS: dict[str, Callable[[Decimal], Decimal]] = {
    **dict.fromkeys(("kg", "km", "l", "L", "s", "kWh"), lambda amount: amount / 1000),
    **dict.fromkeys(("hPa", "m", "USD", "EUR", "GBP"), lambda amount: amount / 100),
    "cm": lambda amount: amount / 10,
    "°C": lambda amount: (amount - 32) * 5 / 9,
}


class Amount(NamedTuple):
    # With a point for its decimal mark first: `1,234` can be read both ways.
    readings: list[Decimal]
    # Whatever was written around the number.
    unit: str


def read_amount(value: str) -> Amount | None:
    match = _AMOUNT.fullmatch(value)
    if match is None:
        return None
    sign, before, digits, after = match.groups()
    if before.isalpha() and after:
        return None  # A label, such as Q1a.
    texts = []
    if _POINT_STYLE.fullmatch(digits):
        texts.append(digits.replace(",", ""))
    if _COMMA_STYLE.fullmatch(digits):
        texts.append(digits.replace(".", "").replace(",", "."))
    readings = [-Decimal(text) if sign else Decimal(text) for text in texts]
    return Amount(readings, f"{before} {after}".strip()) if readings else None


def written(number: Decimal, decimals: int | None) -> str:
    """With that many decimals or, given None, as few as it needs."""
    return f"{number.normalize():f}" if decimals is None else f"{number:.{decimals}f}"


@dataclass(frozen=True)
class NumberForm(ExpectedForm):
    decimals: int | None
    low: Decimal
    high: Decimal
    unit: str | None = None

    @classmethod
    def between(cls, decimals: int | None, low: str, high: str, unit: str | None) -> Self:
        return cls(decimals, Decimal(low), Decimal(high), unit)

    def fits(self, value: str) -> bool:
        match = PLAIN_NUMBER.fullmatch(value)
        return (
            match is not None
            and self.decimals in (None, len(match[1] or ""))
            and self.low <= Decimal(value) <= self.high
        )

    def mend(self, value: str) -> str | None:
        for number in self._meanings(value):
            text = f"{number:f}" if self.decimals is None else written(number, self.decimals)
            if self.fits(text):
                return text
        return None

    def _meanings(self, value: str) -> Iterator[Decimal]:
        """The likeliest first."""
        value = value.removesuffix(self.unit or "").strip()
        if value.startswith("(") and value.endswith(")"):
            value = value[1:-1]
        as_digits = value.translate(LOOKALIKE_DIGITS)
        amount = read_amount(as_digits if PLAIN_NUMBER.fullmatch(as_digits) else value)
        if amount is None:
            return
        readings = amount.readings if self.decimals in (0, 1, 2) else amount.readings[::-1]
        yield from readings
        yield -readings[0]
        if convert := _CONVERSIONS.get(self.unit or ""):
            yield convert(readings[0])
