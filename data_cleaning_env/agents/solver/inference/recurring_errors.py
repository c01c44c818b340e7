"""Learns a table's own recurring typo from the repairs made so far, and undoes it elsewhere.

A stuck key or a stray suffix also strikes values too short or too rare to be judged alone.
"""

import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from data_cleaning_env.agents.solver.working_copy import WorkingCopy

_MIN_EXAMPLES = 5
_MIN_SHARE = 0.25
_MAX_COMPARISONS = 5_000_000


class ErrorPattern(NamedTuple):
    kind: Literal["overwrites", "prefix", "suffix"]
    text: str


def undo_recurring_errors(table: WorkingCopy) -> None:
    for pattern in _learn(table):
        for name in table.columns:
            undo = _restored if pattern.kind == "overwrites" else _stripped
            table.replace(name, undo(table.counts(name), pattern))


def _learn(table: WorkingCopy) -> list[ErrorPattern]:
    examples = dict.fromkeys(
        (old, new) for name in table.columns for _, old, new in table.changes(name) if old and new
    )
    patterns = Counter(filter(None, (_pattern(old, new) for old, new in examples)))
    overwrites = sum(count for pattern, count in patterns.items() if pattern.kind == "overwrites")
    return [
        pattern
        for pattern, count in patterns.items()
        if count >= _MIN_EXAMPLES
        and (
            count >= _MIN_SHARE * overwrites if pattern.kind == "overwrites" else _is_junk(pattern)
        )
    ]


def _pattern(old: str, new: str) -> ErrorPattern | None:
    if len(old) == len(new):
        typed = {wrong for wrong, right in zip(old, new, strict=True) if wrong != right}
        character = typed.pop()
        return None if typed or character.isdigit() else ErrorPattern("overwrites", character)
    if old.startswith(new):
        return ErrorPattern("suffix", old[len(new) :])
    return ErrorPattern("prefix", old[: -len(new)]) if old.endswith(new) else None


def _is_junk(pattern: ErrorPattern) -> bool:
    """Marks that end no sentence and name no unit."""
    return re.search(r"[\w\s%$€£₹.,]", pattern.text) is None


def _stripped(counts: Counter[str], pattern: ErrorPattern) -> dict[str, str]:
    strip = str.removesuffix if pattern.kind == "suffix" else str.removeprefix
    return {
        value: bare
        for value in counts
        if (bare := strip(value, pattern.text)) != value
        and (counts[bare] > counts[value] or (len(pattern.text) > 1 and counts[value] <= 2))
    }


def _restored(counts: Counter[str], pattern: ErrorPattern) -> dict[str, str]:
    """Each value that is a far commoner one with some characters overwritten."""
    suspects = [value for value in counts if pattern.text in value]
    by_length = defaultdict(list)
    for value, count in counts.most_common():
        if count > 2:
            by_length[len(value)].append(value)
    if sum(len(by_length[len(value)]) for value in suspects) > _MAX_COMPARISONS:
        return {}
    repairs = {}
    for value in suspects:
        matches = [
            other
            for other in by_length[len(value)]
            if counts[other] >= 3 * counts[value]
            and all(
                typed in (pattern.text, meant) for typed, meant in zip(value, other, strict=True)
            )
        ]
        if matches and counts[matches[0]] >= 0.75 * sum(counts[each] for each in matches):
            repairs[value] = matches[0]
    return repairs
