"""What a business domain declares: its keys, lookups, events and segments."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Key:
    """Identifies something that events refer to. With no prefix, it is zero-padded digits."""

    name: str
    prefix: str = ""


@dataclass(frozen=True, slots=True)
class Label:
    """A descriptive column, on which no figure depends."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Lookup:
    """A table of one rate for each key, which several streams may share."""

    entity: str
    purpose: str
    key: Key
    column: str
    unit: Literal["percent", "dollars"]
    bounds: tuple[int, int]
    label: Label


@dataclass(frozen=True, slots=True)
class Events:
    """A kind of business event, which each segment exports from one of `systems`."""

    entity: str
    # One of them. It begins the names of the id, date and amount columns.
    noun: str
    systems: tuple[str, ...]
    party: Key
    item: Key
    quantity: str
    # The largest is under 100 times the smallest, so that an amount in cents is out of bounds.
    dollars: tuple[int, int]
    # The statuses that count towards the figure (three or more), and those that do not.
    counted: tuple[str, ...]
    void: tuple[str, ...]
    label: Label
    # The weekly sum of the amounts, and how it enters the domain's headline figure.
    figure: str
    sign: Literal["+", "-"]

    @property
    def words(self) -> str:
        return self.entity.replace("_", " ")

    @property
    def key(self) -> str:
        return f"{self.noun}_id"

    @property
    def date(self) -> str:
        return f"{self.noun}_date"

    @property
    def amount(self) -> str:
        return f"{self.noun}_amount"


@dataclass(frozen=True, slots=True)
class Business:
    # The column that the report is broken down by, and the hours from UTC of each of its values.
    segment: str
    segments: Mapping[str, int]
    headline: str
