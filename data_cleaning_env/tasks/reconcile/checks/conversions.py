"""Changes that a feed makes to every value of a column, and that can be undone."""

import math
from dataclasses import dataclass

MINOR_UNITS = 100
TAX_FACTORS = (1.2, 1.175, 1.1)
# Dozens, minutes, thousands, miles to kilometres, nautical miles to them, kilograms to pounds.
UNIT_FACTORS = (12, 60, 1000, 1.609344, 1.852, 2.20462)


def _nearest(value: float) -> int:
    return int(math.copysign(math.floor(abs(value) + 0.5), value))


@dataclass(frozen=True)
class Conversion:
    """`value * factor + offset`, rounded. No factor is below 1 in size, so nothing is lost."""

    factor: float = 1
    offset: int = 0

    def apply(self, value: int) -> int:
        return _nearest(value * self.factor) + self.offset

    def undo(self, value: int) -> int | None:
        """None if it gives no such value."""
        before = _nearest((value - self.offset) / self.factor)
        return before if self.apply(before) == value else None


# What anyone would try on a column that is out by a factor.
SCALINGS = tuple(map(Conversion, (-1, 2, MINOR_UNITS, *TAX_FACTORS, *UNIT_FACTORS)))
