"""Every repair of one row that the gaps in the totals suggest.

A changed number may take any value, so rivals are not limited to the slips that are planted.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, combinations

from data_cleaning_env.tasks.reconcile.checks.layout import differing
from data_cleaning_env.tasks.reconcile.checks.totals import Group, Vector, shows_in
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet


def candidates(patterns: Patterns, *more: Iterable[Repair]) -> list[Repair]:
    """Those that move only figures that have a gap. Of two that are the same, the first.

    Args:
        patterns: Its repairs come first.
        more: Weaker suggestions, which are too many to weigh at every step.
    """
    sheet = patterns.sheet
    found: dict[Hashable, Repair] = {}
    suggested = chain(
        by_gaps(patterns, 2), _moves(patterns), _deletions(sheet), _rebuilt(sheet), *more
    )
    showing = (each for each in dict.fromkeys(suggested) if shows_in(each.effect, sheet.gaps))
    for repair in chain(patterns.showing(), showing):
        found.setdefault(sheet.identity(repair), repair)
    return list(found.values())


def by_gaps(patterns: Patterns, fewest: int) -> Iterator[Repair]:
    """A number may be out by a gap that so many of its groups have, and all but one at least."""
    sheet = patterns.sheet
    for at in sheet.totals.slots:
        for id in sheet.suspects_of(at):
            gaps = sheet.gaps_of(id, at)
            for gap in dict.fromkeys(gaps):
                if gaps.count(gap) >= max(min(fewest, len(gaps)), len(gaps) - 1):
                    value = (sheet.start[id][at] or 0) + gap
                    yield from patterns.edits(id, at, value)
                    if not value and sheet.nullable[at]:
                        yield from patterns.edits(id, at, None)


def _negated(vector: Vector) -> Vector:
    return tuple([-each for each in vector])


def _moves(patterns: Patterns) -> Iterator[Repair]:
    """A row may belong to a group that is short of just its figures."""
    sheet = patterns.sheet
    short: dict[tuple[int, Vector], list[Group]] = defaultdict(list)
    for group, gap in sheet.gaps.items():
        if gap[0] >= 0:
            short[group[0], gap].append(group)
    for group, gap in sheet.gaps.items():
        if gap[0] < 0 or not sheet.totals.counted[group[0]]:
            for id in sheet.suspects_in(group):
                if targets := short.get((group[0], sheet.entries[id][group[0]][1])):
                    yield from _moved(patterns, id, group, targets)


def strays(patterns: Patterns) -> Iterator[Repair]:
    """A row that is broken, or is its group's whole surplus, may belong to any that lacks one."""
    sheet = patterns.sheet
    for group, gap in sheet.gaps.items():
        if gap[0] < 0:
            number, surplus = group[0], _negated(gap)
            lacking = [each for each, has in sheet.gaps.items() if each[0] == number and has[0] > 0]
            for id in sheet.suspects_in(group):
                if id in sheet.broken or sheet.entries[id][number][1] == surplus:
                    yield from _moved(patterns, id, group, lacking)


def _moved(patterns: Patterns, id: int, group: Group, targets: Iterable[Group]) -> Iterator[Repair]:
    for number, key in targets:
        if len(parts := differing(group[1], key)) == 1:
            yield from patterns.edits(id, patterns.sheet.totals.by[number][parts[0]], key[parts[0]])


def _deletions(sheet: Worksheet) -> Iterator[Repair]:
    for group, gap in sheet.gaps.items():
        if gap[0] < 0 or not sheet.totals.counted[group[0]]:
            surplus = _negated(gap)
            for id in sheet.suspects_in(group):
                if surplus == sheet.entries[id][group[0]][1]:
                    yield sheet.repair((id,), None)


def _rebuilt(sheet: Worksheet) -> Iterator[Repair]:
    """Two summaries that each lack one row, with the same figures, may give all of that row."""
    totals = sheet.totals
    lacking: list[list[dict[int, object]]] = [[] for _ in totals.summaries]
    for (number, key), gap in sheet.gaps.items():
        sums = dict(zip(totals.sums[number], gap[1:], strict=True))
        # A sum of 0 does not tell a zero from a NULL.
        if gap[0] == 1 and all(value or not sheet.nullable[at] for at, value in sums.items()):
            lacking[number].append({**dict(zip(totals.by[number], key, strict=True)), **sums})
    for firsts, seconds in combinations(filter(None, lacking), 2):
        shared = [at for at in firsts[0] if at in seconds[0]]
        index = defaultdict(list)
        for cells in seconds:
            index[tuple(cells[at] for at in shared)].append(cells)
        for cells in firsts:
            for others in index.get(tuple(cells[at] for at in shared), ()):
                if row := sheet.evidence.rules.filled(cells | others):
                    yield sheet.repair((), row)
