"""The columns that tell a table's rows apart."""

import math
from collections.abc import Sequence
from itertools import combinations, islice, pairwise

from data_cleaning_env.tasks.dataset.finding.series import Frame, Series

Key = tuple[str, ...]

_MOST_KEYS = 4
_MOST_PARTS = 4
# A composite key is looked for among this many columns, from the left.
_MOST_CANDIDATES = 8
# Where chance alone would give this many equal pairs of rows, to have none is no accident.
_TELLING_PAIRS = 5


def find_keys(frame: Frame, declared: Key = ()) -> list[Key]:
    """The likeliest first. None has a NULL."""
    whole = [
        each for each in frame.columns.values() if each.filled == frame.size and each.type != "REAL"
    ]
    singles = [each for each in whole if len(each.counts) == frame.size and _can_identify(each)]
    singles.sort(key=lambda each: not each.is_identifier)
    keys: list[Key] = [(each.name,) for each in singles[:_MOST_KEYS]]
    # A table with an id of its own, such as a price list, may still be looked up by two columns.
    parts = [each for each in whole if 1 < len(each.counts) < frame.size]
    keys += _composite_keys(parts[:_MOST_CANDIDATES], frame.size)
    stated = [each for each in whole if each.name in declared]
    if declared and len(stated) == len(declared) and is_unique(stated):
        keys.insert(0, declared)
    return list(dict.fromkeys(keys))


def _can_identify(series: Series) -> bool:
    """Amounts may all differ by chance, but do not count up."""
    return not series.is_quantity or all(a < b for a, b in pairwise(series.values))


def _composite_keys(candidates: Sequence[Series], rows: int) -> list[Key]:
    """Those with the fewest columns."""
    shares = {each: sum(n * n for n in each.counts.values()) / rows**2 for each in candidates}

    def is_key(parts: Sequence[Series]) -> bool:
        chance_pairs = math.prod(shares[each] for each in parts) * rows**2 / 2
        return (
            math.prod(len(each.counts) for each in parts) >= rows
            and (chance_pairs >= _TELLING_PAIRS or not any(each.is_quantity for each in parts))
            and is_unique(parts)
        )

    for size in range(2, _MOST_PARTS + 1):
        tried = sorted(combinations(candidates, size), key=_quantities)
        if found := list(islice(filter(is_key, tried), _MOST_KEYS)):
            return [tuple(each.name for each in parts) for parts in found]
    return []


def _quantities(parts: Sequence[Series]) -> int:
    return sum(each.is_quantity for each in parts)


def is_unique(parts: Sequence[Series]) -> bool:
    seen = set()
    for row in zip(*(each.values for each in parts), strict=True):
        if row in seen:
            return False
        seen.add(row)
    return True
