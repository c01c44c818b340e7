"""Conventions of punctuation: how a column writes its lists, and what is no part of a number."""

import re
from collections import Counter

from data_cleaning_env.agents.solver.forms.numbers import PLAIN_NUMBER
from data_cleaning_env.agents.solver.inference.sampling import LEAST_VALUES, share

_SEPARATOR = re.compile(r"( ?[,;|/] ?)")
_DECORATED = re.compile(r"\(([0-9]{4})\)|([0-9.]+) ?(?:/|out of) ?(5|10|100)")
_SENTINEL = re.compile(r"-(?:1|9{2,})(?:\.0)?")
# As a spreadsheet rewrites a range such as 7-12.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_AS_DATE = re.compile(rf"([0-9]{{1,2}})-({'|'.join(_MONTHS)})|({'|'.join(_MONTHS)})-([0-9]{{2}})")
_RANGE = re.compile("[0-9]+-[0-9]+")


def rejoined(counts: Counter[str]) -> dict[str, str]:
    """Lists whose items are known from the column's other lists, joined as those are."""
    parts = {value: _SEPARATOR.split(value) for value in counts}
    separators: Counter[str] = Counter()
    for value, pieces in parts.items():
        separators.update(dict.fromkeys(pieces[1::2], counts[value]))
    if separators.total() < max(LEAST_VALUES, 0.2 * counts.total()):
        return {}
    usual, count = separators.most_common(1)[0]
    if count < 0.7 * separators.total():
        return {}
    items = {item for value in counts for item in value.split(usual)}
    return {
        value: usual.join(pieces[::2])
        for value, pieces in parts.items()
        if len(pieces) > 1
        and usual not in pieces[1::2]
        and all(re.search(r"[^\W\d]{2}", item) for item in pieces[::2])
        and 2 * sum(item in items for item in pieces[::2]) > len(pieces[::2])
    }


def bare_numbers(values: list[str]) -> dict[str, str]:
    """`(1995)` among years, `7.5/10` among ratings, and -1 for a blank among counts."""
    counts = Counter(filter(None, values))
    numbers = [float(value) for value in counts if PLAIN_NUMBER.fullmatch(value)]
    if share(counts, PLAIN_NUMBER.fullmatch) < 0.7:
        return {}
    highest = max(numbers)
    repairs = {}
    for value in counts:
        match = _DECORATED.fullmatch(value)
        if match and (match[1] or int(match[3]) / 2 < highest <= int(match[3])):
            repairs[value] = match[1] or match[2]
    # A scale that passes through zero may well reach -1.
    below_one = [number for number in numbers if number < 1]
    if "" in values and len(below_one) == 1 and len(numbers) >= LEAST_VALUES:
        repairs |= dict.fromkeys(filter(_SENTINEL.fullmatch, counts), "")
    return repairs


def ranges(counts: Counter[str]) -> dict[str, str]:
    """Among ranges, those that a spreadsheet took for dates."""
    if share(counts, _RANGE.fullmatch) < 0.5:
        return {}
    repairs = {}
    for value in counts:
        if match := _AS_DATE.fullmatch(value):
            ends = _MONTHS.index(match[2] or match[3]) + 1, int(match[1] or match[4])
            repairs[value] = f"{min(ends)}-{max(ends)}"
    return repairs
