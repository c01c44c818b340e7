"""Rare spellings of a column's frequent values."""

import re
from collections import Counter, defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from data_cleaning_env.agents.solver.inference.dependencies import Dependency, ruled_rows
from data_cleaning_env.agents.solver.inference.sampling import share, spread
from data_cleaning_env.agents.solver.text import folded
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

_FREQUENT = 5
_SHORTEST_WORD = 4
_MAX_CATEGORIES = 100
_CHARS_FOR_TWO_TYPOS = 12
# Each rare value is compared with each frequent one.
_MAX_COMPARISONS = 20_000_000
_NUMERIC = re.compile(r"[-.0-9]+")
_DIGITS = re.compile(r"[0-9]+")
# Grades, classes and kinds differ by one short word: Type A and Type B, Class I and Class II.
_LABEL = re.compile(r"\b(?:[A-Za-z]|[IVX]+)\b|[+<>=]")


def is_typo(value: str, usual: str, may_be_numeric: bool) -> bool:
    """Whether a value is near enough to its group's usual one to be a mistyping of it."""
    if not may_be_numeric and _NUMERIC.sub("", value) == _NUMERIC.sub("", usual):
        return False
    return OSA.normalized_distance(value.casefold(), usual.casefold()) <= 0.4


def variants(counts: Counter[str]) -> dict[str, str]:
    """Values that differ from a much commoner one only in case, spacing or punctuation."""
    spellings: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for value, _ in counts.most_common():
        key = folded(value)
        is_wordy = sum(map(str.isalpha, key)) >= _SHORTEST_WORD
        marks = (*_DIGITS.findall(value), *re.findall("[+<>=#]", value))
        spellings[(key, *marks) if is_wordy else (value.casefold(),)].append(value)
    return {
        value: usual
        for usual, *others in spellings.values()
        for value in others
        if counts[usual] >= 3 * counts[value]
    }


def near_misses(table: WorkingCopy, name: str, dependencies: list[Dependency]) -> dict[str, str]:
    """In a column of recurring words, the rare values that are a typo or two from a common one."""
    counts = table.counts(name)
    frequent = [value for value, count in counts.items() if count >= _FREQUENT]
    if share(counts, lambda value: counts[value] >= _FREQUENT) < 0.7:
        return {}
    if len(frequent) * len(counts) > _MAX_COMPARISONS:
        return {}
    repairs = {}
    for value in counts:
        near = _near(value, frequent) or _cut_short(value, frequent)
        meant = [each for each in near if counts[each] >= 5 * counts[value]]
        if len(meant) != 1 or not _same_marks(value, meant[0]):
            continue
        # The same two typos do not happen again and again: that is North and South.
        if (
            counts[value] < _FREQUENT
            or len(value) != len(meant[0])
            or OSA.distance(value, meant[0]) == 1
        ):
            repairs[value] = meant[0]
    kept = [value for value in frequent if value not in repairs]
    rare = len(counts) - len(kept)
    # Among real names, a few rare ones resemble common ones. Among typos, most do.
    if len(repairs) < 0.4 * rare or _has_close_values(kept):
        return {}
    values = table[name]
    odd_rows = [
        at for at, value in enumerate(values) if value in repairs or 0 < counts[value] < _FREQUENT
    ]
    ruled = {values[at] for at in ruled_rows(table, name, odd_rows)}
    return {
        value: meant
        for value, meant in repairs.items()
        if value not in ruled and not _differs_in_other_columns(name, value, meant, dependencies)
    }


def _near(value: str, others: list[str]) -> list[str]:
    """Those of the others that are nearest, if within a typo or two."""
    reach = 1 if len(value) < _CHARS_FOR_TWO_TYPOS else 2
    found = process.extract(value, others, scorer=OSA.distance, score_cutoff=reach, limit=4)
    found = [each for each in found if each[0] != value]
    return [other for other, distance, _ in found if distance == found[0][1]]


def _cut_short(value: str, others: list[str]) -> list[str]:
    """Those of the others that it begins, breaking off inside a word."""
    stem = value.removesuffix(".")
    if len(stem) < _SHORTEST_WORD or len(others) > _MAX_CATEGORIES:
        return []
    return [each for each in others if each.startswith(stem) and each[len(stem) :][:1].isalpha()]


def _same_marks(value: str, meant: str) -> bool:
    return (
        sum(map(str.isalpha, meant)) >= _SHORTEST_WORD
        and _DIGITS.findall(value) == _DIGITS.findall(meant)
        and _LABEL.sub("", value) != _LABEL.sub("", meant)
    )


def _has_close_values(frequent: list[str]) -> bool:
    """Where right values are often a letter apart, as first names are, nearness proves nothing."""
    sample = spread(frequent, 200)
    close = sum(
        any(_same_marks(value, other) for other in _near(value, frequent)) for value in sample
    )
    return close > max(2, 0.15 * len(sample))


def _differs_in_other_columns(
    name: str, value: str, meant: str, dependencies: list[Dependency]
) -> bool:
    """A town a letter away from another is its own town if it lies in another state."""
    differences = [
        each.usual[value] != each.usual[meant]
        for each in dependencies
        if each.determinant == name and value in each.usual and meant in each.usual
    ]
    return 2 * sum(differences) > len(differences)
