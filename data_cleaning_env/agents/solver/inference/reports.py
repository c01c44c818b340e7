"""Tables in which several sources report on the same things, and disagree."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from data_cleaning_env.agents.solver.inference.dependencies import agreement, pairs_in_groups
from data_cleaning_env.agents.solver.inference.sampling import chance_of_agreeing, share
from data_cleaning_env.agents.solver.relations import tallies, winner
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

_MIN_REPORTS_PER_ENTITY = 4
_ROUNDS = 3
# Sources must differ this much in how often they are right, or they are not sources.
_MIN_SPREAD = 0.15


class Layout(NamedTuple):
    thing: str
    source: str
    facts: list[str]


def reconcile(table: WorkingCopy) -> bool:
    """Give each thing the facts that its trustworthy sources agree on, if this is such a table."""
    layout = _find_layout(table)
    if layout is None:
        return False
    trust = dict.fromkeys(table[layout.source], 0.8)
    for _ in range(_ROUNDS):
        believed = {fact: _trusted_values(table, layout, fact, trust) for fact in layout.facts}
        trust = _accuracy(table, layout, believed)
    ranked = sorted(trust.values())
    if ranked[-1 - len(ranked) // 5] - ranked[len(ranked) // 5] < _MIN_SPREAD:
        return False
    for fact, values in believed.items():
        pairs = zip(table[layout.thing], table[fact], strict=True)
        table[fact][:] = [values.get(thing) or value for thing, value in pairs]
    return True


def _find_layout(table: WorkingCopy) -> Layout | None:
    """Each row is one named source on one thing, and every other column is a fact about that."""
    counts = {name: table.counts(name) for name in table.columns}
    described = [name for name in counts if 1 < len(counts[name]) < 0.9 * len(table)]
    chance = {name: chance_of_agreeing(counts[name]) for name in described}
    recurring = [
        name
        for name in sorted(described, key=lambda name: len(counts[name]))
        if len(counts[name]) * _MIN_REPORTS_PER_ENTITY <= counts[name].total() >= 0.99 * len(table)
    ]
    for thing in recurring:
        pairs = pairs_in_groups(table[thing])
        agree = {name: agreement(table[name], pairs) for name in described if name != thing}
        facts = [name for name in agree if agree[name] >= 0.1 + 0.9 * min(4 * chance[name], 0.9)]
        others = [name for name in agree if name not in facts]
        disputed = [name for name in facts if agree[name] < 0.9 and chance[name] < 0.1]
        if len(others) == 1 and len(disputed) > 1:
            source = others[0]
            if source in recurring and agree[source] < 0.05 and _are_names(counts[source]):
                return Layout(thing, source, facts)
    return None


def _are_names(counts: Counter[str]) -> bool:
    """Years and months are no sources: an entity's facts may change from one to the next."""
    periods = re.compile(
        r"[\W\d]*(?:[qwt]|fy|week|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)?[\W\d]*z?",
        re.IGNORECASE,
    )
    return share(counts, periods.fullmatch) < 0.5


def _trusted_values(
    table: WorkingCopy, layout: Layout, fact: str, trust: dict[str, float]
) -> dict[str, str]:
    weights = {source: round(-100 * math.log(1 - right)) for source, right in trust.items()}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    rows = zip(table[layout.thing], table[layout.source], table[fact], strict=True)
    for thing, source, value in rows:
        if thing and value:
            votes[thing][value] += weights[source]
    return {thing: best for thing in votes if (best := winner(_pooled(votes[thing])))}


def _pooled(votes: Counter[str]) -> Counter[str]:
    """`7:10 a.m. (estimated)` is a vote for `7:10 a.m.`, if that is on the ballot."""
    pooled: Counter[str] = Counter()
    for value, weight in votes.items():
        within = (other for other in votes if " " in other and f" {other} " in f" {value} ")
        serious = (other for other in within if 3 * votes[other] >= weight)
        pooled[min(serious, key=len, default=value)] += weight
    return pooled


def _accuracy(
    table: WorkingCopy, layout: Layout, believed: dict[str, dict[str, str]]
) -> dict[str, float]:
    marks = tallies(
        (source, "right" if believed[fact].get(thing) == value else "wrong")
        for fact in layout.facts
        for thing, source, value in zip(
            table[layout.thing], table[layout.source], table[fact], strict=True
        )
        if value
    )
    return {
        source: (marks.get(source, Counter())["right"] + 1)
        / (marks.get(source, Counter()).total() + 2)
        for source in dict.fromkeys(table[layout.source])
    }
