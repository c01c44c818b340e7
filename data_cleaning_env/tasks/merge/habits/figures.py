"""How a source writes a column, and what goes wrong in one figure."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from data_cleaning_env.records.dataset import Value
from data_cleaning_env.tasks.merge.domains.domain import Figure, Unit
from data_cleaning_env.tasks.merge.evidence import Reading
from data_cleaning_env.tasks.merge.habits.scopes import Listing, Scope

# Two units in one column differ by this much at least, so that a row shows which it has.
_DISTINCT_UNITS = 1.6
_ARC_SECONDS = 3600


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
        kind: Its name among the habits, or `precedence` if there is nothing to undo.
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

    @property
    def needs_portion(self) -> bool:
        return any(notation.per_portion for notation in self.notations)

    def differs_in(self, listing: Listing) -> bool:
        return self.scope is not None and self.scope.covers(listing)


PLAIN = "precedence"
# Each kind's scope and its description.
FIGURE_HABITS = {
    "unit": ("all", "has another unit"),
    "unit_by_office": ("office", "has another unit in one office"),
    "unit_by_period": ("period", "changes its unit on one day"),
    "unit_in_text": ("all", "mixes two units, and names each in the cell"),
    "rounding": ("all", "is rounded more coarsely"),
    "decimal_comma": ("all", "has decimal commas, and points between thousands"),
    "placeholder": ("all", "has a number that stands for a missing figure"),
    "per_portion": ("all", "is for the row's whole portion or pack"),
    "degrees_minutes": ("all", "is in degrees, minutes and seconds"),
    "packed_degrees": ("all", "has degrees, minutes and seconds as the digits of one number"),
    "swapped_columns": ("office", "changes places with another column in one office"),
}
# Habits of so few rows that they must be looked for.
LOCAL_HABITS = {
    "unit_by_office_and_period": ("office_period", "changes its unit one day, in one office only"),
    "unit_for_some_months": ("office_months", "has another unit for some months in one office"),
    "unit_by_clerk": ("clerk", "has another unit in one clerk's rows"),
    "portion_by_clerk": ("clerk", "is for the whole portion or pack in one clerk's rows"),
    "swapped_by_clerk": ("clerk", "changes places with another column in one clerk's rows"),
    "lost_decimal_point": ("weeks", "lacks its decimal point for some weeks"),
}
SWAPS = ("swapped_columns", "swapped_by_clerk")


def plain_habit(figure: Figure) -> FigureHabit:
    label = figure.unit.split()[0]
    return FigureHabit(PLAIN, (Notation(Unit(label, 1, figure.precision.decimals)),))


def _distinct_units(figure: Figure) -> list[Unit]:
    return [u for u in figure.other_units if not 1 / _DISTINCT_UNITS < u.factor < _DISTINCT_UNITS]


def draw_figure_habit(
    kind: str, figure: Figure, scope: Scope, rng: random.Random
) -> FigureHabit | None:
    """None if the column cannot show that kind."""
    (plain,) = plain_habit(figure).notations
    is_angle, others = figure.precision.is_angle, _distinct_units(figure)
    decimals = figure.precision.decimals
    match kind:
        case "unit" if figure.other_units:
            return FigureHabit(kind, (Notation(rng.choice(figure.other_units)),))
        case "unit_by_office" | "unit_by_period" if others:
            both = rng.sample([plain, Notation(rng.choice(others))], 2)
            return FigureHabit(kind, tuple(both), scope)
        case "unit_by_office_and_period" | "unit_for_some_months" | "unit_by_clerk" if others:
            return FigureHabit(kind, (plain, Notation(rng.choice(others))), scope)
        case "lost_decimal_point" if decimals:
            return FigureHabit(kind, (plain, Notation(Unit("", 10**decimals, 0))), scope)
        case "unit_in_text" if others and not is_angle:
            units = (plain.unit, rng.choice(others))
            return FigureHabit(kind, tuple(Notation(unit, "labelled") for unit in units))
        case "rounding":
            coarse = plain.unit._replace(decimals=figure.coarse_decimals)
            return FigureHabit(kind, (Notation(coarse),))
        case "decimal_comma" if decimals:
            return FigureHabit(kind, (replace(plain, style="comma"),))
        case "placeholder":
            return FigureHabit(kind, (plain,), placeholder=rng.choice((-999.0, -9999.0, 99999.0)))
        case "per_portion" | "portion_by_clerk" if figure.per_portion:
            whole = Notation(Unit("", figure.per_portion, max(decimals, 1)), per_portion=True)
            if kind == "per_portion":
                return FigureHabit(kind, (whole,))
            return FigureHabit(kind, (plain, whole), scope)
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
