"""Values that landed in the column next door."""

import re
from collections.abc import Callable

Fits = Callable[[str], bool]

_GAP = re.compile(",? ")


def unswap(left: list[str], right: list[str], fits_left: Fits, fits_right: Fits) -> None:
    """Exchange the pairs in which each value breaks its own column's form and fits the other's."""
    strays = {value for value in set(left) if value and not fits_left(value) and fits_right(value)}
    if not strays:
        return
    for at, (first, second) in enumerate(zip(left, right, strict=True)):
        if first in strays and second and fits_left(second) and not fits_right(second):
            left[at], right[at] = second, first


def unmerge(left: list[str], right: list[str], fits_left: Fits, fits_right: Fits) -> None:
    """Where the right cell is blank, split the left one if that can be done in just one way."""
    blanks = [at for at, value in enumerate(right) if not value]
    if not blanks:
        return
    whole = {first for first, second in zip(left, right, strict=True) if second}
    for at in blanks:
        value = left[at]
        if value in whole:
            continue
        splits = [(value[: gap.start()], value[gap.end() :]) for gap in _GAP.finditer(value)]
        splits = [(a, b) for a, b in splits if a and b and fits_left(a) and fits_right(b)]
        if len(splits) > 1:
            splits = [split for split in splits if split[0] in whole]
        if len(splits) == 1:
            left[at], right[at] = splits[0]
