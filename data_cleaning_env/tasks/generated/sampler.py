"""Draws whole columns of realistic values. A column at a time is what keeps large tables quick."""

import datetime
import random
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

from data_cleaning_env.tasks.generated.forms import Category, Code, Date, looks_missing
from data_cleaning_env.tasks.generated.words import FIRST_NAMES, LAST_NAMES, PLACES, Place

T = TypeVar("T")

_ROWS_PER_GROUP = 6
_MAIL_HOSTS = ("example.com", "example.org", "example.net", "mail.example", "post.example")
# Namibia's country code is NA, and there is a town called None near Turin.
_LOOKALIKES = [p for p in PLACES if looks_missing(p.city) or looks_missing(p.country)]
_OTHER_PLACES = [place for place in PLACES if place not in _LOOKALIKES]


class Sampler:
    """A method that draws a column gives `size` values."""

    def __init__(self, rng: random.Random, size: int) -> None:
        self.rng = rng
        self.size = size

    def groups(self, most: int) -> "Sampler":
        """A sampler for the things that rows refer to: few enough that each has several rows."""
        return Sampler(self.rng, min(most, max(2, self.size // _ROWS_PER_GROUP)))

    def among(self, values: Sequence[T], weights: Sequence[int] | None = None) -> list[T]:
        return self.rng.choices(values, weights, k=self.size)

    def choices(self, form: Category) -> list[str]:
        """Some values are commoner than others, and which ones varies from table to table."""
        return self.among(form.values, [self.rng.randint(2, 6) for _ in form.values])

    def integers(self, low: int, high: int) -> list[int]:
        return self.among(range(low, high + 1))

    def skewed(self, low: int, high: int) -> list[int]:
        """Mostly small, as amounts are."""
        draw, span = self.rng.random, high - low + 1
        return [low + int(span * draw() * draw()) for _ in range(self.size)]

    def some_rows(self, share: float) -> list[int]:
        """Positions for a rare thing. A table too small for its share has it half the time."""
        count = int(self.size * share) or self.rng.randint(0, 1)
        return self.rng.sample(range(self.size), count)

    def with_rare_large(self, amounts: list[int], low: int, high: int) -> list[int]:
        """A few amounts far above the rest, which are right all the same."""
        for row in self.some_rows(0.002):
            amounts[row] = self.rng.randint(low, high)
        return amounts

    def with_blanks(self, values: list[str], share: float) -> list[str]:
        draw = self.rng.random
        return ["" if draw() < share else value for value in values]

    def codes(self, form: Code, *, zeros: bool = False) -> list[str]:
        """Distinct, and in no order. With `zeros`, about a third start with a zero."""
        digits = form.mask.count("#")
        unit = 10 ** (digits - 1)
        drawn = self._distinct(0, 3 * unit) if zeros else self._distinct(2 * unit, 10 * unit)
        head, _, tail = form.mask.partition("#" * digits)
        if head != form.mask:
            return [f"{head}{number:0{digits}}{tail}" for number in drawn]
        layout = form.mask.replace("#", "{}")
        return [layout.format(*f"{number:0{digits}}") for number in drawn]

    def dates(self, form: Date) -> list[str]:
        return self.among(_calendar(form))

    def start_and_end(self, form: Date, longest: int) -> tuple[list[str], list[str]]:
        """Two dates within the form's range, the second up to so many days after the first."""
        days = _calendar(form)
        starts = self.integers(0, len(days) - 1 - longest)
        waits = self.skewed(0, longest)
        ends = [days[start + wait] for start, wait in zip(starts, waits, strict=True)]
        return [days[start] for start in starts], ends

    def visits(self, owners: int, form: Date) -> tuple[list[int], list[str]]:
        """Distinct pairs of an owner's number and a date."""
        days = _calendar(form)
        pairs = self._distinct(0, owners * len(days))
        return [pair % owners for pair in pairs], [days[pair // owners] for pair in pairs]

    def places(self) -> list[Place]:
        return self.among(self.region())

    def region(self) -> list[Place]:
        """The few different places that a table's rows are from."""
        count = self.groups(len(_OTHER_PLACES)).size
        odd = [place for place in _LOOKALIKES if self.rng.random() < max(0.3, count / 20)]
        return odd + self.rng.sample(_OTHER_PLACES, max(2, count - len(odd)))

    def first_names(self) -> list[str]:
        return self.among(FIRST_NAMES)

    def last_names(self) -> list[str]:
        return self.among(LAST_NAMES)

    def full_names(self) -> list[str]:
        return [f"{a} {b}" for a, b in zip(self.first_names(), self.last_names(), strict=True)]

    def emails(self, first_names: list[str], last_names: list[str]) -> list[str]:
        parts = zip(
            first_names, last_names, self.integers(1, 99), self.among(_MAIL_HOSTS), strict=True
        )
        return [f"{_plain(first)}.{_plain(last)}{n}@{host}" for first, last, n, host in parts]

    def _distinct(self, start: int, stop: int) -> list[int]:
        """Several times quicker than `random.sample`, from a range well above the size."""
        bits, span = self.rng.getrandbits, stop - start
        if span < self.size:
            raise ValueError(f"There are only {span} values for {self.size} rows.")
        drawn: dict[int, None] = {}
        while lacking := self.size - len(drawn):
            drawn.update(dict.fromkeys(start + bits(80) % span for _ in range(lacking)))
        return list(drawn)


@cache
def _calendar(form: Date) -> tuple[str, ...]:
    first, last = (datetime.date.fromisoformat(each) for each in (form.earliest, form.latest))
    days = range(first.toordinal(), last.toordinal() + 1)
    return tuple(datetime.date.fromordinal(day).isoformat() for day in days)


def written(numbers: Iterable[int], decimals: int = 0) -> list[str]:
    """Counts of the last decimal as text: 1250 with 2 decimals is 12.50."""
    if decimals == 0:
        return list(map(str, numbers))
    scale, layout = 10**decimals, f"%.{decimals}f"
    return [layout % (number / scale) for number in numbers]


def percent_of(amounts: list[int], percents: list[int]) -> list[int]:
    return [amount * percent // 100 for amount, percent in zip(amounts, percents, strict=True)]


def looked_up(values: Sequence[T], positions: Iterable[int]) -> list[T]:
    return [values[position] for position in positions]


@cache
def _plain(name: str) -> str:
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
