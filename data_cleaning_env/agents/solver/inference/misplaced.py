"""Finds values in the wrong place: in the next column, or with day and month exchanged."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress, pairwise

from data_cleaning_env.agents.solver import neighbours, relations
from data_cleaning_env.agents.solver.forms import DateForm, ExpectedForm, TextForm
from data_cleaning_env.agents.solver.inference.sampling import LEAST_VALUES, share, spread
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

_MIN_CASES = 3
_LONGEST_SCALE = 7


def put_back(table: WorkingCopy, forms: Mapping[str, ExpectedForm | None]) -> None:
    for left, right in pairwise(table.columns):
        first, second = table.counts(left), table.counts(right)
        if min(first.total(), second.total()) < LEAST_VALUES:
            continue
        fits_left = _belonging(first, second, forms[left], forms[right])
        fits_right = _belonging(second, first, forms[right], forms[left])
        # Answers on one short scale, such as yes and no, fit either column.
        is_varied = len(first.keys() | second.keys()) > _LONGEST_SCALE
        if (
            is_varied
            and _stands_out(first, fits_left, fits_right)
            and _stands_out(second, fits_right, fits_left)
        ):
            neighbours.unswap(table[left], table[right], fits_left, fits_right)
        if _merges(table[left], table[right], fits_right):
            neighbours.unmerge(table[left], table[right], bool, fits_right)


def _belonging(
    own: Counter[str],
    other: Counter[str],
    form: ExpectedForm | None,
    other_form: ExpectedForm | None,
) -> neighbours.Fits:
    if form is not None and not isinstance(form, TextForm):
        return form.fits
    if other_form is not None and not isinstance(other_form, TextForm):
        return lambda value: not other_form.fits(value) and not any(map(str.isdigit, value))
    return lambda value: own[value] > 3 * other[value]


def _stands_out(counts: Counter[str], fits: neighbours.Fits, fits_other: neighbours.Fits) -> bool:
    """Whether a value's looks tell its column, as they do not for two prices or two names."""
    sample = Counter(spread(list(counts.elements()), 200))
    return share(sample, fits) > 0.7 and share(sample, fits_other) < 0.25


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
    if found < _MIN_CASES:
        return False
    beside_value = list(spread([first for first, second in pairs if second]))
    return found / len(beside_blank) > 10 * (endings(beside_value) + 1) / len(beside_value)


def unswap_dates(table: WorkingCopy, name: str, form: DateForm) -> None:
    """If all months past the 12th come with one value of another column, that is their source."""
    dates = table[name]
    swapped = relations.day_first_readings(dates, form)
    proof = [at for at, value in enumerate(dates) if value in swapped and not form.fits(value)]
    if len(proof) < _MIN_CASES:
        return
    # Only a date that cannot be read day first clears a source.
    plain = {value for value in set(dates) if form.fits(value) and value not in swapped}
    for sources in table.columns.values():
        guilty = {sources[at] for at in proof}
        if len(guilty) == 1 and guilty.isdisjoint(
            compress(sources, map(plain.__contains__, dates))
        ):
            relations.unswap_days_and_months(dates, sources, form)
            return
    for at in proof:
        dates[at] = swapped[dates[at]]
