"""Shares and samples, taken at even steps so that the solver needs no randomness."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

# Fewer values than this show no convention.
LEAST_VALUES = 10
_SAMPLE_SIZE = 1500


def spread(items: Sequence[T], most: int = _SAMPLE_SIZE) -> Sequence[T]:
    return items[:: len(items) // most + 1]


def thinned(counts: Counter[str]) -> Counter[str]:
    """A sample of the cells, for a column with too many different values to look at each."""
    return Counter(counts if len(counts) <= _SAMPLE_SIZE else spread(list(counts.elements())))


def share(counts: Counter[str], test: Callable[[str], object]) -> float:
    return sum(count for value, count in counts.items() if test(value)) / (counts.total() or 1)


def chance_of_agreeing(counts: Counter[str]) -> float:
    """How often two cells taken from anywhere in the column are equal."""
    total = counts.total()
    return sum(count * (count - 1) for count in counts.values()) / (total * (total - 1) or 1)
