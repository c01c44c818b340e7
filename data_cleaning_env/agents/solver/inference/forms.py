"""Guesses a column's form from the way that most of its values are written."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from datetime import date

from data_cleaning_env.agents.solver.forms import CodeForm, DateForm, ExpectedForm, TextForm, dates
from data_cleaning_env.agents.solver.forms.words import RECASE
from data_cleaning_env.agents.solver.inference.fixed_wording import guess_frames
from data_cleaning_env.agents.solver.inference.quantities import guess_grouped, guess_quantity
from data_cleaning_env.agents.solver.inference.sampling import LEAST_VALUES, share, thinned
from data_cleaning_env.agents.solver.text import may_be_placeholder

_DATE_LAYOUTS = (
    *(
        separator.join(parts)
        for separator in "-/."
        for month, day in (("{m:02}", "{d:02}"), ("{m}", "{d}"))
        for parts in (("{y:04}", month, day), (month, day, "{y:04}"), (day, month, "{y:04}"))
    ),
    *(
        layout.replace("D", day).replace("M", month)
        for layout in ("D M {y}", "D-M-{y}", "M D, {y}")
        for day in ("{d}", "{d:02}")
        for month in ("{month}", "{mon}")
    ),
)
_SHORT_YEAR_LAYOUTS = (
    "{m}/{d}/{yy:02}",
    "{d}/{m}/{yy:02}",
    "{m:02}/{d:02}/{yy:02}",
    "{d:02}/{m:02}/{yy:02}",
    "{d:02}.{m:02}.{yy:02}",
)
_REMARK = re.compile(r" \([^()]+\)$")
_MASK = str.maketrans(
    dict.fromkeys("0123456789", "#") | dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "@")
)
_DECIMAL_MASK = re.compile(r"-?[#,]+[.,]#+")
_SHORTEST_CODE = 5
# Without a leading zero to show that it is a code, a shorter row of digits is a number.
_SHORTEST_DIGIT_CODE = 7
# An acronym, which is right in capitals among capitalised words.
_LONGEST_ACRONYM = 5


class _GuessedDate(DateForm):
    """Its range is only that of the values seen, so a date outside it is not wrong."""

    def fits(self, value: str) -> bool:
        return any(dates.written(day, self._layout) == value for day in _full_readings(value))


class _Remarked(ExpectedForm):
    """Values of some form, each with a remark in brackets after it."""

    def __init__(self, form: ExpectedForm) -> None:
        self._form = form

    def fits(self, value: str) -> bool:
        return self._form.fits(_REMARK.sub("", value))

    def mend(self, value: str) -> str | None:
        return self.repairs([value]).get(value)

    def repairs(self, misfits: Collection[str]) -> dict[str, str]:
        stems = {value: _REMARK.sub("", value) for value in misfits}
        mended = self._form.repairs(list(stems.values()))
        return {
            value: mended[stem] + value[len(stem) :]
            for value, stem in stems.items()
            if stem in mended
        }


class _ShortYearDate(ExpectedForm):
    def __init__(self, layout: str) -> None:
        self._layout = layout

    def fits(self, value: str) -> bool:
        return any(dates.written(day, self._layout) == value for day in dates.readings(value))

    def mend(self, value: str) -> str | None:
        days = _full_readings(value)
        # With the column's own separator, day and month are taken to be in its order too.
        if len(days) == 2 and value.strip("0123456789")[0] in self._layout:
            days = [days[0 if self._layout.startswith("{d") else 1]]
        return dates.written(days[0], self._layout) if len(days) == 1 else None


class _GuessedCode(CodeForm):
    def __init__(self, mask: str, has_leading_zeros: bool) -> None:
        super().__init__(mask)
        self._has_leading_zeros = has_leading_zeros

    def mend(self, value: str) -> str | None:
        mask = value.translate(_MASK)
        # The same separators in other places make another value, such as pages 1-234 and 12-34.
        if mask != self.mask and sorted(mask) == sorted(self.mask):
            return None
        if not self.mask.strip("#") and re.search("[A-NP-Za-km-z]", value):
            return None
        return super().mend(value) if self._has_leading_zeros else self.refill(value)


class _GuessedCase(TextForm):
    def fits(self, value: str) -> bool:
        return value == self.mend(value)

    def mend(self, value: str) -> str:
        is_word = len(value) > _LONGEST_ACRONYM and value.replace(" ", "").isalpha()
        if self.case == "title" and not (is_word and (value.isupper() or value.islower())):
            return value
        return super().mend(value)


def guess_form(counts: Counter[str]) -> ExpectedForm | None:
    sample = thinned(counts)
    for value in list(filter(may_be_placeholder, sample)):
        del sample[value]
    if sample.total() < LEAST_VALUES:
        return None
    guesses: tuple[Callable[[Counter[str]], ExpectedForm | None], ...]
    guesses = (
        _guess_date,
        _guess_short_year_date,
        _guess_remarked_date,
        _guess_code,
        guess_grouped,
        guess_quantity,
        guess_frames,
        _guess_case,
    )
    return next(filter(None, (guess(sample) for guess in guesses)), None)


def _full_readings(value: str) -> list[date]:
    return [day for day in dates.readings(value) if day.year >= 1000]


def _guess_date(sample: Counter[str]) -> ExpectedForm | None:
    readings = {value: days for value in sample if (days := _full_readings(value))}
    if share(sample, readings.__contains__) < 0.5:
        return None
    layouts: Counter[str] = Counter()
    years = []
    for value, days in readings.items():
        for layout in _DATE_LAYOUTS:
            for day in days:
                if dates.written(day, layout) == value:
                    layouts[layout] += sample[value]
                    years.append(day.year)
    if not layouts or max(layouts.values()) < 0.5 * sample.total():
        return None
    earliest, latest = date(min(years) - 1, 1, 1), date(min(max(years) + 1, 9999), 12, 31)
    return _GuessedDate(str(earliest), str(latest), layouts.most_common(1)[0][0])


def _guess_short_year_date(sample: Counter[str]) -> ExpectedForm | None:
    forms = [_ShortYearDate(layout) for layout in _SHORT_YEAR_LAYOUTS]
    (best, at), (second, _), *_ = sorted(
        ((share(sample, form.fits), at) for at, form in enumerate(forms)), reverse=True
    )
    return forms[at] if best > max(0.7, second) else None


def _guess_remarked_date(sample: Counter[str]) -> ExpectedForm | None:
    if share(sample, _REMARK.search) < 0.5:
        return None
    form = _guess_date(Counter(_REMARK.sub("", value) for value in sample.elements()))
    return form and _Remarked(form)


def _guess_code(sample: Counter[str]) -> ExpectedForm | None:
    masks: Counter[str] = Counter()
    for value, count in sample.items():
        masks[value.translate(_MASK)] += count
    mask, count = masks.most_common(1)[0]
    if (
        count < 0.7 * sample.total()
        or mask.count("#") < 3
        or mask.count("#") + mask.count("@") < _SHORTEST_CODE
        or _DECIMAL_MASK.search(mask)
        or any(map(str.islower, mask))
    ):
        return None
    has_leading_zeros = any(value[0] == "0" and len(value) == len(mask) for value in sample)
    if not mask.strip("#") and not has_leading_zeros and len(mask) < _SHORTEST_DIGIT_CODE:
        return None
    return _GuessedCode(mask, has_leading_zeros)


def _guess_case(sample: Counter[str]) -> ExpectedForm | None:
    """One case, where the exceptions are all in one case too: names in mixed case are meant."""
    words = [value for value in sample if value.lower() != value.upper()]
    if len(sample) < 0.1 * sample.total():
        return None  # Recurring values are better judged against each other.
    if len(words) < max(LEAST_VALUES, 0.9 * len(sample)):
        return None
    for case, recase in RECASE.items():
        others = [value for value in words if recase(value) != value]
        mixed = sum(not (each.isupper() or each.islower() or each.istitle()) for each in others)
        is_address = case == "lower" and all("@" in value for value in others)
        few = len(others) <= 0.25 * len(words) and share(sample, set(others).__contains__) <= 0.25
        if few and (is_address or mixed <= 0.2 * len(others)):
            return _GuessedCase(case)
    return None
