"""A column's values, and what they and its name say about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from data_cleaning_env.records.dataset import ColumnType, DataRow, DataTable

T = TypeVar("T")

# A rule counts as found if it has exceptions in this share of the rows at most.
MOST_EXCEPTIONS = 0.02

_PROBED = 2_000
_MOST_USUAL = 0.97
_MOST_DECIMALS = 6
# In units of the last decimal. The sums of an episode's rows must stay exact in a float.
_LARGEST = 10**11
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_PLURAL = re.compile("(?<=ss|us|ch|sh)es$|(?<=..[^su])s$")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:.*)?")
_IDENTIFYING = frozenset({"id", "key", "ref", "code", "no", "nr", "num", "number", "sku", "fk"})
_NOT_QUANTITIES = frozenset(
    """
    year month week day quarter hour date timestamp zip zipcode postcode phone lat latitude lon lng
    longitude seq sequence index line rank position round version status type level flag
    """.split()  # noqa: SIM905
)
_TIMES = frozenset({"time", "clock", "hhmm", "start", "end", "departure", "arrival"})
_NOT_EVENTS = frozenset({"birth", "birthdate", "dob", "update", "updated", "modified"})


def words(name: str) -> tuple[str, ...]:
    """In lower case and in the singular, from `orderLines` as from `order_lines`."""
    found = (re.sub("(?<=..)ies$", "y", word.casefold()) for word in _WORD.findall(name))
    return tuple(_PLURAL.sub("", word) for word in found)


def probe(items: Sequence[T], most: int = _PROBED) -> Sequence[T]:
    """Some from all over a long list, which are enough to test a rule."""
    if len(items) <= most:
        return items
    return [items[number * len(items) // most] for number in range(most)]


def nearly_all(passed: int, total: int) -> bool:
    return total > 0 and total - passed <= MOST_EXCEPTIONS * total


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    type: ColumnType
    values: Sequence[Any]

    @cached_property
    def counts(self) -> Counter[Any]:
        """Of each value but NULL, in the order of first appearance."""
        counts = Counter(self.values)
        del counts[None]
        return counts

    @cached_property
    def filled(self) -> int:
        return self.counts.total()

    @cached_property
    def varies(self) -> bool:
        """Whether it is far enough from constant that a rule cannot fit it by chance."""
        return bool(self.counts) and max(self.counts.values()) <= _MOST_USUAL * self.filled

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words(self.name)

    @cached_property
    def decimals(self) -> int | None:
        """None unless it holds numbers whose sums are exact."""
        if self.type == "TEXT" or not self.counts:
            return None
        for decimals in range(_MOST_DECIMALS + 1):
            if all(round(value, decimals) == value for value in self.counts):
                return decimals if max(map(abs, self.counts)) * 10**decimals < _LARGEST else None
        return None

    @cached_property
    def is_date(self) -> bool:
        """With a time of day, or without."""
        return self.type == "TEXT" and bool(self.counts) and all(map(_DAY.fullmatch, self.counts))

    @cached_property
    def is_clock(self) -> bool:
        """Whether it holds times of day as hhmm. A duration would soon have minutes past 59."""
        if self.type != "INTEGER" or _TIMES.isdisjoint(self.words):
            return False
        valid = all(0 <= value <= 2400 and value % 100 < 60 for value in self.counts)
        return valid and sum(value > 100 for value in self.counts) >= 10

    @property
    def is_identifier(self) -> bool:
        """By its name."""
        return not _IDENTIFYING.isdisjoint(self.words[-1:]) or self.words[:1] == ("id",)

    @cached_property
    def is_quantity(self) -> bool:
        """Whether a sum of it could mean something, unless it turns out to be a key."""
        if self.decimals is None or self.is_identifier or self.is_clock:
            return False
        named = [word for word in self.words if word not in ("deg", "of")][-1:]
        is_plural = self.name.casefold().endswith(("hours", "days", "weeks", "months", "lines"))
        is_flag = self.counts.keys() <= {0, 1}
        return not is_flag and (is_plural or _NOT_QUANTITIES.isdisjoint(named))


class Frame:
    """A table, by its columns."""

    def __init__(self, table: DataTable) -> None:
        self.table, self.name, self.size = table, table.name, len(table.rows)
        self.columns = {
            column.name: Series(column.name, column.type, values)
            for column, values in zip(table.columns, zip(*table.rows, strict=True), strict=True)
        }

    def tuples(self, names: Iterable[str]) -> list[DataRow]:
        """Each row's values in these columns."""
        return list(zip(*(self.columns[name].values for name in names), strict=True))

    @cached_property
    def date(self) -> Series | None:
        """The column that says when a row happened: the first date that nearly every row has."""
        dates = (each for each in self.columns.values() if each.is_date and len(each.counts) > 1)
        events = (each for each in dates if _NOT_EVENTS.isdisjoint(each.words))
        return next((each for each in events if nearly_all(each.filled, self.size)), None)


def places_by(columns: Iterable[Series]) -> dict[DataRow, list[int]]:
    """The rows' places, by their values in these columns."""
    groups = defaultdict(list)
    for place, key in enumerate(zip(*(each.values for each in columns), strict=True)):
        groups[key].append(place)
    return dict(groups)


def free_name(name: str, taken: Iterable[str]) -> str:
    """SQL ignores letter case."""
    lowered = {each.casefold() for each in taken}
    while name.casefold() in lowered:
        name += "_"
    return name
