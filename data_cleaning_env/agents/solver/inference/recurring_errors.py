"""Learns a table's own recurring slip from the repairs made so far, and undoes it elsewhere.

A stuck key or a stray suffix also strikes values too short or too rare to be judged alone.
"""

import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from data_cleaning_env.agents.solver.sheet import Sheet

_LEAST_EXAMPLES = 5
_LEAST_SHARE = 0.25
_MOST_COMPARISONS = 5_000_000


class Habit(NamedTuple):
    kind: Literal["overwrites", "prefix", "suffix"]
    text: str


def undo_habits(sheet: Sheet) -> None:
    for habit in _learn(sheet):
        for name in sheet.columns:
            undo = _restored if habit.kind == "overwrites" else _stripped
            sheet.replace(name, undo(sheet.counts(name), habit))


def _learn(sheet: Sheet) -> list[Habit]:
    examples = dict.fromkeys(
        (old, new) for name in sheet.columns for _, old, new in sheet.changes(name) if old and new
    )
    habits = Counter(filter(None, (_habit(old, new) for old, new in examples)))
    overwrites = sum(count for habit, count in habits.items() if habit.kind == "overwrites")
    return [
        habit
        for habit, count in habits.items()
        if count >= _LEAST_EXAMPLES
        and (count >= _LEAST_SHARE * overwrites if habit.kind == "overwrites" else _is_junk(habit))
    ]


def _habit(old: str, new: str) -> Habit | None:
    if len(old) == len(new):
        typed = {wrong for wrong, right in zip(old, new, strict=True) if wrong != right}
        character = typed.pop()
        return None if typed or character.isdigit() else Habit("overwrites", character)
    if old.startswith(new):
        return Habit("suffix", old[len(new) :])
    return Habit("prefix", old[: -len(new)]) if old.endswith(new) else None


def _is_junk(habit: Habit) -> bool:
    """Marks that end no sentence and name no unit."""
    return re.search(r"[\w\s%$€£₹.,]", habit.text) is None


def _stripped(counts: Counter[str], habit: Habit) -> dict[str, str]:
    strip = str.removesuffix if habit.kind == "suffix" else str.removeprefix
    return {
        value: bare
        for value in counts
        if (bare := strip(value, habit.text)) != value
        and (counts[bare] > counts[value] or (len(habit.text) > 1 and counts[value] <= 2))
    }


def _restored(counts: Counter[str], habit: Habit) -> dict[str, str]:
    """Each value that is a far commoner one with some characters overwritten."""
    suspects = [value for value in counts if habit.text in value]
    by_length = defaultdict(list)
    for value, count in counts.most_common():
        if count > 2:
            by_length[len(value)].append(value)
    if sum(len(by_length[len(value)]) for value in suspects) > _MOST_COMPARISONS:
        return {}
    repairs = {}
    for value in suspects:
        matches = [
            other
            for other in by_length[len(value)]
            if counts[other] >= 3 * counts[value]
            and all(typed in (habit.text, meant) for typed, meant in zip(value, other, strict=True))
        ]
        if matches and counts[matches[0]] >= 0.75 * sum(counts[each] for each in matches):
            repairs[value] = matches[0]
    return repairs
