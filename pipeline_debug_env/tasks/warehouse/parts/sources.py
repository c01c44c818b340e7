"""A source: what its sender promises, and how to draw a load that keeps those promises."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from pipeline_debug_env.dag.pipeline import Column, Node, Table, Value
from pipeline_debug_env.tasks.warehouse.parts.formulas import (
    COMMA_STYLE,
    Constant,
    literal,
    literals,
    names_in_words,
)
from pipeline_debug_env.tasks.warehouse.parts.models import column_line

# What a column is for, which decides the faults that it can have. No figure depends on a `label`
# or a `note`.
Role = Literal[
    "id", "key", "time", "measure", "category", "flag", "label", "note", "loaded", "synced"
]
# A load, column by column.
Columns = Mapping[str, Sequence[Value]]

_TYPE_WORDS = {"TEXT": "text", "INTEGER": "integer", "REAL": "number"}
_SWAP_MARKS = str.maketrans(",.", ".,")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: Literal["TEXT", "INTEGER", "REAL"]
    role: Role
    meaning: str = ""
    required: bool = True
    digits: int | None = None
    length: int | None = None
    allowed: tuple[str, ...] = ()
    bounds: tuple[Constant, Constant] | None = None
    # How a number that is sent as text is written.
    style: str | None = None

    @property
    def column(self) -> Column:
        return Column(self.name, self.type, self.required)

    def rules(self) -> str:
        rules = (
            _TYPE_WORDS[self.type],
            "required" if self.required else "optional",
            self.digits and f"{self.digits} digits",
            self.length and f"{self.length} characters",
            self.allowed and f"one of {literals(self.allowed)}",
            self.bounds and f"from {literal(self.bounds[0])} to {literal(self.bounds[1])}",
            self.style and f"written like '{self.style}'",
        )
        return ", ".join(rule for rule in rules if isinstance(rule, str))


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    purpose: str
    grain: tuple[str, ...]
    fields: tuple[Field, ...]
    # How many distinct values the first column of the grain has, in every load.
    manifest: int
    draw: Callable[[Random], Columns]

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(field.column for field in self.fields)

    @property
    def parents(self) -> tuple[str, ...]:
        return ()

    def with_role(self, *roles: Role) -> list[Field]:
        return [field for field in self.fields if field.role in roles]

    def load(self, rng: Random) -> Table:
        drawn = self.draw(rng)
        names = tuple(field.name for field in self.fields)
        return Table(names, list(zip(*(drawn[name] for name in names), strict=True)))

    def node(self) -> Node:
        return Node(self.name, self.contract(), self.columns)

    def contract(self) -> str:
        lines = [
            self.purpose,
            f"Grain: one row per {names_in_words(self.grain)}.",
            f"Completeness: the sender's manifest counts {self.manifest} distinct "
            f"`{self.grain[0]}`.",
        ]
        for field in self.with_role("synced"):
            if field.bounds:
                lines.append(f"Freshness: the latest `{field.name}` is {literal(field.bounds[1])}.")
        lines += [column_line(field.name, field.meaning, field.rules()) for field in self.fields]
        return "\n".join(lines)


def written(amount: float, style: str) -> str:
    """An amount as text, in one of the two styles of decimal mark."""
    text = f"{amount:,.2f}"
    return text.translate(_SWAP_MARKS) if style == COMMA_STYLE else text


def cents(rng: Random, dollars: tuple[float, float], count: int) -> list[int]:
    """Amounts within these bounds, the small ones commoner."""
    low, high = round(dollars[0] * 100), round(dollars[1] * 100)
    return [low + int((high - low) * rng.random() * rng.random()) for _ in range(count)]
