"""Every repair of one row that the gaps in the totals suggest.

A changed number may take any value, so rivals are not limited to the slips that are planted.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, combinations

from data_cleaning_env.tasks.reconcile.checks.layout import differing
from data_cleaning_env.tasks.reconcile.checks.totals import Group, Vector, shows_in
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet


def candidates(patterns: Patterns, fewest_gaps: int = 1) -> list[Repair]:
    """Those that move only figures that have a gap. Of two that are the same, the first.

    Args:
        patterns: Its repairs come first.
        fewest_gaps: How many of a row's groups must have the same gap to suggest a new number.
    """
    sheet = patterns.sheet
    found: dict[Hashable, Repair] = {}
    suggested = chain(
        _by_gaps(patterns, fewest_gaps), _moves(patterns), _deletions(sheet), _rebuilt(sheet)
    )
    showing = (each for each in suggested if shows_in(each.effect, sheet.gaps))
    for repair in chain(patterns.showing(), showing):
        found.setdefault(sheet.identity(repair), repair)
    return list(found.values())


def _by_gaps(patterns: Patterns, fewest: int) -> Iterator[Repair]:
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
    """A row may belong to a group that is short of just its figures, or that lacks any row."""
    sheet = patterns.sheet
    short: dict[tuple[int, Vector], list[Group]] = defaultdict(list)
    lacking: dict[int, list[Group]] = defaultdict(list)
    for group, gap in sheet.gaps.items():
        if gap[0] >= 0:
            short[group[0], gap].append(group)
        if gap[0] > 0:
            lacking[group[0]].append(group)
    for (number, key), gap in sheet.gaps.items():
        for id in sheet.suspects_in((number, key)) if gap[0] <= 0 else ():
            vector = sheet.entries[id][number][1]
            is_stray = gap[0] and (id in sheet.broken or gap == _negated(vector))
            for _, target in lacking[number] if is_stray else short.get((number, vector), ()):
                if len(parts := differing(key, target)) == 1:
                    yield from patterns.edits(
                        id, sheet.totals.by[number][parts[0]], target[parts[0]]
                    )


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
