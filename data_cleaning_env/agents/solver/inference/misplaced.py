"""Finds neighbouring columns that have traded or merged values, by what each usually holds."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from data_cleaning_env.agents.solver import neighbours
from data_cleaning_env.agents.solver.forms import Form, Text
from data_cleaning_env.agents.solver.inference.sampling import LEAST_VALUES, share, spread
from data_cleaning_env.agents.solver.sheet import Sheet

_LEAST_MERGES = 3


def put_back(sheet: Sheet, forms: Mapping[str, Form | None]) -> None:
    for left, right in pairwise(sheet.columns):
        first, second = sheet.counts(left), sheet.counts(right)
        if min(first.total(), second.total()) < LEAST_VALUES:
            continue
        fits_left = _belonging(first, second, forms[left])
        fits_right = _belonging(second, first, forms[right])
        if _are_unlike(first, second, fits_left, fits_right):
            neighbours.unswap(sheet[left], sheet[right], fits_left, fits_right)
        if _merges(sheet[left], sheet[right], fits_right):
            neighbours.unmerge(sheet[left], sheet[right], bool, fits_right)


def _belonging(own: Counter[str], other: Counter[str], form: Form | None) -> neighbours.Fits:
    if form is not None and not isinstance(form, Text):
        return form.fits
    return lambda value: own[value] > 3 * other[value]


def _are_unlike(
    first: Counter[str],
    second: Counter[str],
    fits_left: neighbours.Fits,
    fits_right: neighbours.Fits,
) -> bool:
    """Whether a value's looks tell its column, as they do not for two prices or two names."""
    return all(
        share(Counter(spread(list(counts.elements()), 200)), fits) > 0.8
        and share(Counter(spread(list(counts.elements()), 200)), fits_other) < 0.15
        for counts, fits, fits_other in (
            (first, fits_left, fits_right),
            (second, fits_right, fits_left),
        )
    )


def _merges(left: list[str], right: list[str], fits_right: neighbours.Fits) -> bool:
    """Whether left values end in a right value when, and only when, the right cell is blank."""

    def endings(values: list[str]) -> int:
        return sum(
            any(fits_right(value[at + 1 :]) for at, char in enumerate(value) if char == " ")
            for value in values
        )

    pairs = list(zip(left, right, strict=True))
    beside_blank = list(spread([first for first, second in pairs if not second]))
    found = endings(beside_blank)
    if found < _LEAST_MERGES:
        return False
    beside_value = list(spread([first for first, second in pairs if second]))
    return found / len(beside_blank) > 10 * (endings(beside_value) + 1) / len(beside_value)
