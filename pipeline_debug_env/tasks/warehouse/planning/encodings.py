"""The ways in which source systems write a value, each with the steps that read it back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pipeline_debug_env.dag.pipeline import Value
from pipeline_debug_env.tasks.warehouse.parts import formulas
from pipeline_debug_env.tasks.warehouse.parts.builder import Builder, key_field
from pipeline_debug_env.tasks.warehouse.parts.calendar import DAY, FIRST_DAY, TODAY
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Shift, Step, Translate
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, written
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Key


@dataclass(frozen=True, slots=True)
class Encoding:
    field: Field
    # From the true value to the one that is sent. None sends it as it is.
    write: Callable[[Any], Value] | None = None
    read: tuple[Step, ...] = ()

    def send(self, values: list[Any]) -> list[Value]:
        write = self.write
        if write is None:
            return values
        return [None if value is None else write(value) for value in values]


def in_units(name: str, meaning: str, bounds: tuple[int, int]) -> Encoding:
    """Writes hundredths, such as cents, as a number of whole units."""
    field = Field(name, "REAL", "measure", meaning, bounds=bounds)
    return Encoding(field, lambda hundredths: hundredths / 100)


def in_hundredths(builder: Builder, name: str, meaning: str, bounds: tuple[int, int]) -> Encoding:
    field = Field(name, "INTEGER", "measure", meaning, bounds=(bounds[0] * 100, bounds[1] * 100))
    if builder.chance(0.6):
        return Encoding(field, None, (Arithmetic("/", 100.0),))
    return Encoding(replace(field, type="REAL"), float, (Arithmetic("/", 100),))


def money(builder: Builder, name: str, bounds: tuple[int, int], currency: str) -> Encoding:
    """An amount, whose true value is in cents."""

    def as_text(style: str, read: Step) -> Encoding:
        field = Field(name, "TEXT", "measure", currency, style=style)
        return Encoding(field, lambda cents: written(cents / 100, style), (read,))

    fixed_width = Field(name, "TEXT", "measure", f"hundredths of {currency}", digits=8)
    return builder.rng.choice(
        (
            in_units(name, currency, bounds),
            replace(in_units(name, currency, bounds), read=(formulas.READ_NUMBER,)),
            *[in_hundredths(builder, name, f"hundredths of {currency}", bounds)] * 2,
            Encoding(fixed_width, "{:08}".format, (formulas.READ_NUMBER, Arithmetic("/", 100))),
            as_text(formulas.POINT_STYLE, formulas.READ_POINT_STYLE),
            as_text(formulas.COMMA_STYLE, formulas.READ_COMMA_STYLE),
        )
    )


def moment(builder: Builder, name: str, hours: int) -> Encoding:
    """A time, whose true value is in seconds from the report's first midnight in UTC."""
    calendar = builder.calendar
    first, last = FIRST_DAY * DAY, TODAY * DAY
    if builder.chance(0.25):
        bounds = calendar.unix_time(first), calendar.unix_time(last)
        field = Field(name, "INTEGER", "time", "Unix seconds", bounds=bounds)
        return Encoding(field, calendar.unix_time, (formulas.READ_UNIX_TIME, formulas.AS_DATE))
    hours = hours if builder.chance(0.65) else 0

    def write(seconds: int) -> str:
        return calendar.timestamp(seconds + hours * 3600)

    zone = f"the system's clock, at UTC{hours:+}" if hours else "UTC"
    field = Field(name, "TEXT", "time", zone, bounds=(write(first), write(last)))
    return Encoding(
        field, write, (Shift(-hours), formulas.AS_DATE) if hours else (formulas.AS_DATE,)
    )


def category(builder: Builder, field: Field) -> Encoding:
    """One of the field's allowed values, which are in lower case."""
    style = builder.rng.choice(("plain", "upper", "codes"))
    if style == "plain":
        return Encoding(field)
    if style == "upper":
        allowed = tuple(value.upper() for value in field.allowed)
        return Encoding(replace(field, allowed=allowed), str.upper, (formulas.LOWER_CASE,))
    codes = tuple(f"{10 * (place + 1)}" for place in range(len(field.allowed)))
    meanings = builder.rng.sample(field.allowed, len(codes))
    return Encoding(
        replace(field, allowed=codes),
        dict(zip(meanings, codes, strict=True)).get,
        (Translate(tuple(zip(codes, meanings, strict=True))),),
    )


def reference(builder: Builder, key: Key, name: str = "") -> Encoding:
    """One of a key's values."""
    field = key_field(key, name)
    if builder.chance(0.7):
        return Encoding(field)
    if key.prefix:
        return Encoding(field, str.lower, (formulas.UPPER_CASE,))
    number = Field(field.name, "INTEGER", "key", bounds=(1, 10**formulas.KEY_DIGITS - 1))
    return Encoding(number, int, (formulas.ZERO_PADDED,))
