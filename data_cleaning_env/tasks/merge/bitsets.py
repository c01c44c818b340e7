"""Sets of places in a list, as integers with a bit for each."""

from collections.abc import Iterable, Iterator


def members(places: int) -> Iterator[int]:
    """Last first."""
    while places:
        place = places.bit_length() - 1
        places ^= 1 << place
        yield place


def once_and_twice(sets: Iterable[int]) -> tuple[int, int]:
    """What is in at least one of the sets, and what is in at least two."""
    once = twice = 0
    for each in sets:
        twice |= once & each
        once |= each
    return once, twice
