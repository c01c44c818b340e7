"""Finds approximate functional dependencies: columns whose value nearly settles another's."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from data_cleaning_env.agents.solver.inference.sampling import (
    LEAST_VALUES,
    chance_of_agreeing,
    spread,
)
from data_cleaning_env.agents.solver.relations import tallies, winner
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

RowPairs = Sequence[tuple[int, int]]

_MAX_VIOLATION_RATE = 0.2
_MIN_ROWS_PER_RULE = 4
# Knowing the determinant must leave at most this share of the misses of a blind guess.
_MAX_SHARE_OF_BLIND_MISSES = 0.3


@dataclass(frozen=True)
class Dependency:
    determinant: str
    dependent: str
    groups: dict[str, Counter[str]]
    # The value that leads in each group, where one does.
    usual: dict[str, str]
    # Of the rows that could agree with another in their group: how many, and the share that don't.
    support: int
    dissent: float
    # Whether the rows that differ look like accidents, and not like true exceptions.
    is_strict: bool


def pairs_in_groups(keys: list[str]) -> RowPairs:
    """Some pairs of rows that share a key."""
    last_at: dict[str, int] = {}
    pairs = []
    for at, key in enumerate(keys):
        if key and key in last_at:
            pairs.append((last_at[key], at))
        last_at[key] = at
    return spread(pairs, 500)


def agreement(values: list[str], pairs: RowPairs) -> float:
    equal = [values[a] == values[b] for a, b in pairs if values[a] and values[b]]
    return sum(equal) / len(equal) if len(equal) >= LEAST_VALUES else 0.0


def find_dependencies(table: WorkingCopy) -> list[Dependency]:
    chance = {name: chance_of_agreeing(table.counts(name)) for name in table.columns}
    found = []
    for determinant, keys in table.columns.items():
        pairs = pairs_in_groups(keys)
        for dependent, values in table.columns.items():
            # A quick look at a sample spares counting most pairs of columns.
            promising = agreement(values, pairs) > (1 + chance[dependent]) / 2
            if promising and dependent != determinant:
                found.append(_measure(table, determinant, dependent, chance[dependent]))
    return _best_explanations([each for each in found if each is not None], len(table))


def _measure(
    table: WorkingCopy, determinant: str, dependent: str, chance: float
) -> Dependency | None:
    groups = tallies(zip(table[determinant], table[dependent], strict=True))
    shared = [votes for votes in groups.values() if votes.total() > 1]
    support = sum(votes.total() - 1 for votes in shared)
    dissenters = sum(votes.total() - max(votes.values()) for votes in shared)
    overall: Counter[str] = Counter()
    for votes in shared:
        overall.update(votes)
    blind_dissent = 1 - max(overall.values()) / overall.total()
    dissent = dissenters / support
    if len(shared) < 2 or dissent >= min(
        _MAX_VIOLATION_RATE, _MAX_SHARE_OF_BLIND_MISSES * blind_dissent
    ):
        return None
    # A column of few values is easily foretold without being settled, so it must come closer.
    most_dissent = _MAX_VIOLATION_RATE * (1 - chance) ** 4
    is_strict = dissent <= most_dissent and _is_scattered(
        shared, dissenters / overall.total(), chance
    )
    usual = {key: value for key, votes in groups.items() if (value := winner(votes))}
    return Dependency(determinant, dependent, groups, usual, support, dissent, is_strict)


def _is_scattered(groups: list[Counter[str]], dissent: float, chance: float) -> bool:
    """Accidents seldom agree with each other. True exceptions, like a second Portland, do."""
    agreeing = pairs = 0
    for votes in groups:
        pairs += votes.total() * (votes.total() - 1)
        agreeing += sum(count * (count - 1) for count in sorted(votes.values())[:-1])
    by_accident = pairs * dissent * dissent * min(1.0, chance / (1 - chance))
    return agreeing <= 1.3 * by_accident + 4 * math.sqrt(by_accident) + 2


def _best_explanations(found: list[Dependency], rows: int) -> list[Dependency]:
    """Errors in a column break all its dependencies alike, so any excess is true exceptions."""
    kept = []
    for each in found:
        rivals = [
            other.dissent + 1 / other.support
            for other in found
            if other.dependent == each.dependent and other.support >= min(each.support, rows / 5)
        ]
        if each.dissent <= 3 * min(rivals):
            kept.append(each)
    return kept


def ruled_rows(table: WorkingCopy, name: str, odd_rows: list[int]) -> set[int]:
    """Where most rows of one state or one year are odd in a column, that is their own rule."""
    ruled: set[int] = set()
    for other, values in table.columns.items():
        hits = Counter(values[at] for at in odd_rows)
        if other != name and max(hits.values(), default=0) >= _MIN_ROWS_PER_RULE:
            counts = Counter(values)
            least = {value: max(_MIN_ROWS_PER_RULE, counts[value] / 2) for value in hits}
            ruled.update(at for at in odd_rows if hits[values[at]] >= least[values[at]])
    return ruled
