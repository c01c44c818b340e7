"""How a source writes a column, and what goes wrong in one figure."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from data_cleaning_env.records.dataset import Value
from data_cleaning_env.tasks.merge.domains.domain import Figure, Unit
from data_cleaning_env.tasks.merge.evidence import Reading

DAYS = 730
# Two units in one column differ by this much at least, so that a row shows which it has.
_DISTINCT_UNITS = 1.6
_ARC_SECONDS = 3600


@dataclass(frozen=True)
class Scope:
    """The rows of one office, those from one day on, or those of one office from one day on."""

    office: str | None = None
    since: int | None = None

    def covers(self, office: str, day: int) -> bool:
        return self.office in (None, office) and day >= (self.since or 0)


@dataclass(frozen=True)
class Notation:
    """One way to write a figure.

    Args:
        unit: Its factor and decimals.
        style: `comma` and `labelled` are text. `dms` is degrees, minutes and seconds as text, and
            `packed` the same as one number.
        per_portion: Whether the factor is also multiplied by the row's portion.
        hemispheres: The letters of a positive and a negative angle.
    """

    unit: Unit
    style: Literal["number", "comma", "labelled", "dms", "packed"] = "number"
    per_portion: bool = False
    hemispheres: str = "NS"

    @property
    def is_text(self) -> bool:
        return self.style in ("comma", "labelled", "dms")

    def write(self, value: float, portion: float) -> tuple[Value, Reading]:
        """The cell, and what a reader who knows this notation gets back from it."""
        if self.style in ("dms", "packed"):
            return self._angle(value)
        factor, decimals = (
            self.unit.factor * (portion if self.per_portion else 1),
            self.unit.decimals,
        )
        # Adding zero turns -0.0 into 0.0.
        number = round(value * factor, decimals) + 0.0
        reading = Reading(number / factor, float(f"0.5e{-decimals}") / abs(factor))
        if self.style == "number":
            return number, reading
        digits = max(decimals, 0)
        if self.style == "labelled":
            return f"{number:.{digits}f} {self.unit.label}", reading
        return f"{number:,.{digits}f}".translate(str.maketrans(",.", ".,")), reading

    def _angle(self, value: float) -> tuple[Value, Reading]:
        total, sign = round(abs(value) * _ARC_SECONDS), -1 if value < 0 else 1
        degrees, minutes, seconds = total // _ARC_SECONDS, total // 60 % 60, total % 60
        reading = Reading(sign * total / _ARC_SECONDS, 0.5 / _ARC_SECONDS)
        if self.style == "packed":
            return float(sign * (degrees * 10_000 + minutes * 100 + seconds)), reading
        return f"{degrees}°{minutes:02}'{seconds:02}\"{self.hemispheres[value < 0]}", reading


@dataclass(frozen=True)
class FigureHabit:
    """How a source writes one column.

    Args:
        kind: Its name in `FIGURE_HABITS`, or `precedence` if there is nothing to undo.
        notations: The usual one, then any for the rows in `scope`. With two and no scope, each
            row has either.
        scope: The rows that differ.
        placeholder: What stands for a missing figure.
        swapped_with: The column that holds this one's figures, for the rows in `scope`.
    """

    kind: str
    notations: tuple[Notation, ...]
    scope: Scope | None = None
    placeholder: float | None = None
    swapped_with: int | None = None


PLAIN = "precedence"
FIGURE_HABITS = {
    "unit": "has another unit",
    "unit_by_office": "has another unit in one office",
    "unit_by_period": "changes its unit on one day",
    "unit_by_office_and_period": "changes its unit on one day, in one office only",
    "unit_in_text": "mixes two units, and names each in the cell",
    "rounding": "is rounded more coarsely",
    "decimal_comma": "has decimal commas, and points between thousands",
    "placeholder": "has a number that stands for a missing figure",
    "per_portion": "is for the row's whole portion or pack",
    "degrees_minutes": "is in degrees, minutes and seconds",
    "packed_degrees": "has degrees, minutes and seconds as the digits of one number",
    "swapped_columns": "changes places with another column in one office",
}


def plain_habit(figure: Figure) -> FigureHabit:
    label = figure.unit.split()[0]
    return FigureHabit(PLAIN, (Notation(Unit(label, 1, figure.precision.decimals)),))


def _distinct_units(figure: Figure) -> list[Unit]:
    return [u for u in figure.other_units if not 1 / _DISTINCT_UNITS < u.factor < _DISTINCT_UNITS]


def draw_figure_habit(
    kind: str, figure: Figure, scope: Scope, rng: random.Random
) -> FigureHabit | None:
    """None if the column cannot show that kind. `scope` offers an office and a day."""
    (plain,) = plain_habit(figure).notations
    is_angle, others = figure.precision.is_angle, _distinct_units(figure)
    scopes = {
        "unit_by_office": replace(scope, since=None),
        "unit_by_period": replace(scope, office=None),
        "unit_by_office_and_period": scope,
    }
    match kind:
        case "unit" if figure.other_units:
            return FigureHabit(kind, (Notation(rng.choice(figure.other_units)),))
        case _ if kind in scopes and others:
            both = rng.sample([plain, Notation(rng.choice(others))], 2)
            return FigureHabit(kind, tuple(both), scopes[kind])
        case "unit_in_text" if others and not is_angle:
            units = (plain.unit, rng.choice(others))
            return FigureHabit(kind, tuple(Notation(unit, "labelled") for unit in units))
        case "rounding":
            coarse = plain.unit._replace(decimals=figure.coarse_decimals)
            return FigureHabit(kind, (Notation(coarse),))
        case "decimal_comma" if figure.precision.decimals:
            return FigureHabit(kind, (replace(plain, style="comma"),))
        case "placeholder":
            return FigureHabit(kind, (plain,), placeholder=rng.choice((-999.0, -9999.0, 99999.0)))
        case "per_portion" if figure.per_portion:
            unit = Unit("", figure.per_portion, max(figure.precision.decimals, 1))
            return FigureHabit(kind, (Notation(unit, per_portion=True),))
        case "degrees_minutes" if is_angle:
            letters = "NS" if "north" in figure.unit else "EW"
            return FigureHabit(kind, (replace(plain, style="dms", hemispheres=letters),))
        case "packed_degrees" if is_angle:
            return FigureHabit(kind, (replace(plain, style="packed"),))
    return None


def _retyped(change: Callable[[str], str], value: float, figure: Figure) -> float:
    """Changes the digits from the first that is not zero."""
    text = f"{value:.{figure.precision.decimals}f}"
    rest = text.lstrip("-0.")
    if len(rest) < 2 or not rest[1].isdigit():
        return value
    return float(text.removesuffix(rest) + change(rest))


def _stray_unit(value: float, figure: Figure, rng: random.Random) -> float:
    units = _distinct_units(figure)
    return value * rng.choice(units).factor if units else value


FigureSlip = Callable[[float, Figure, random.Random], float]

FIGURE_SLIPS: dict[str, tuple[FigureSlip, str]] = {
    "decimal_shift": (
        lambda value, _, rng: value * rng.choice((10, 0.1)),
        "a figure's decimal point moved",
    ),
    "swapped_digits": (
        lambda value, figure, _: _retyped(lambda d: d[1] + d[0] + d[2:], value, figure),
        "two digits of a figure changed places",
    ),
    "dropped_digit": (
        lambda value, figure, _: _retyped(lambda d: d[1:], value, figure),
        "a figure lost its first digit",
    ),
    "flipped_sign": (lambda value, _, __: -value, "a figure has the wrong sign"),
    "stray_unit": (_stray_unit, "one figure is in another unit than its neighbours"),
}
