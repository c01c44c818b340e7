"""Every repair of one row that the rules or the gaps in the totals suggest.

A changed number may take any value, so rivals are not limited to the slips that are planted.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, combinations, product

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row, differing, put
from data_cleaning_env.tasks.reconcile.checks.totals import Group, Vector, shows_in
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet

# Rows that differ in more columns than this are not two versions of one record.
_MOST_CONFLICTS = 6


def candidates(sheet: Worksheet) -> list[Repair]:
    """Those that move only figures that have a gap. Of two that are the same, the first."""
    found: dict[Hashable, Repair] = {}
    sources = (_by_rules, _merges, _held, _by_dependency, _by_gaps, _moves, _deletions, _rebuilt)
    for repair in chain.from_iterable(source(sheet) for source in sources):
        if shows_in(repair.effect, sheet.gaps):
            found.setdefault(sheet.identity(repair), repair)
    return list(found.values())


def sign_changes(sheet: Worksheet) -> Iterator[Repair]:
    """No gap suggests these singly, but several together may balance the totals."""
    for at in sheet.totals.slots:
        if any((row[at] or 0) < 0 for row in sheet.rows.values()):
            for id, _ in suspects_of(sheet, at):
                if value := sheet.rows[id][at]:
                    repairs = _edits(sheet, id, at, -value)
                    yield from (each for each in repairs if shows_in(each.effect, sheet.gaps))


def merged(evidence: Evidence, row: Row, other: Row) -> list[Row]:
    """Each row that takes every cell from one of two versions and keeps the rules."""
    other = other if evidence.layout.feed is None else _with_feed_of(row, other, evidence)
    if len(differing(row, other)) > _MOST_CONFLICTS:
        return []
    choices = [
        (a,) if a == b or b is None else (b,) if a is None else (a, b)
        for a, b in zip(row, other, strict=True)
    ]
    return [each for each in product(*choices) if not evidence.is_broken(each)]


def _with_feed_of(row: Row, other: Row, evidence: Evidence) -> Row:
    return tuple(row[at] if at == evidence.layout.feed else each for at, each in enumerate(other))


def _is_repeat(sheet: Worksheet, id: int) -> bool:
    """Whether its key is one that must be unique and is not yet, so that it awaits a merge."""
    ids = sheet.by_key[sheet.evidence.key(sheet.rows[id])]
    return sheet.layout.unique and sum(each in sheet.suspects for each in ids) > 1


def _edits(sheet: Worksheet, id: int, at: int, value: object) -> Iterator[Repair]:
    """Set one cell, and mend what that breaks."""
    if id not in sheet.locked and not _is_repeat(sheet, id):
        old = sheet.rows[id]
        flagged = sheet.evidence.is_broken(old)
        for row in sheet.evidence.completions(put(old, at, value), frozenset([at])):
            yield sheet.repair((id,), row, None, flagged)


def _by_rules(sheet: Worksheet) -> Iterator[Repair]:
    for id in sheet.broken:
        if id in sheet.suspects and not _is_repeat(sheet, id):
            old = sheet.rows[id]
            for row in sheet.evidence.completions(old, sheet.locked.get(id, frozenset())):
                yield sheet.repair((id,), row, differing(old, row), flagged=True)


def _merges(sheet: Worksheet) -> Iterator[Repair]:
    for ids in sheet.repeated:
        left = [id for id in ids if id in sheet.suspects]
        if len(left) > 1 and (sheet.layout.unique or _is_surplus(sheet, sheet.rows[left[0]])):
            for pair in combinations(left, 2):
                for row in merged(sheet.evidence, *(sheet.rows[id] for id in pair)):
                    yield sheet.repair(pair, row, "merge", flagged=True)


def _has_gaps(sheet: Worksheet, row: Row, sign: int) -> bool:
    """Whether each of its groups has a gap, and none a count that is off the other way."""
    gaps = [sheet.gaps.get(group) for group, _ in sheet.evidence.entries(row)]
    return bool(gaps) and all(gap and gap[0] * sign >= 0 for gap in gaps)


def _is_surplus(sheet: Worksheet, row: Row) -> bool:
    return _has_gaps(sheet, row, -1)


def _held(sheet: Worksheet) -> Iterator[Repair]:
    for row in sheet.held:
        is_loaded = sheet.layout.unique and sheet.by_key.get(sheet.evidence.key(row))
        if not is_loaded and _has_gaps(sheet, row, 1):
            yield sheet.repair((), row, "insert", flagged=True)


def _by_dependency(sheet: Worksheet) -> Iterator[Repair]:
    """Where rows that should agree do not, any of their values may be the right one."""
    for dependency in sheet.layout.schema.dependencies:
        at, on = sheet.layout.at[dependency.column], sheet.layout.places(dependency.on)
        groups = defaultdict(list)
        for id, row in sheet.rows.items():
            groups[tuple([row[each] for each in on])].append(id)
        for key, ids in groups.items():
            values = Counter(sheet.rows[id][at] for id in ids)
            if len(values) == 1 or None in key:
                continue
            for id, (value, _) in product(ids, values.most_common(3)):
                if id in sheet.suspects and value not in (None, sheet.rows[id][at]):
                    if at in sheet.totals.slots and not gaps_of(sheet, sheet.rows[id], at):
                        continue
                    for each in _edits(sheet, id, at, value):
                        yield Repair(each.ids, each.row, each.effect, (at, key, value))


def gaps_of(sheet: Worksheet, row: Row, at: int) -> list[int]:
    """A summed column's gap in each of the row's groups, or none if any of them agrees."""
    entries, found = sheet.evidence.entries(row), []
    for number, slot in sheet.totals.slots[at]:
        gap = sheet.gaps.get(entries[number][0])
        if gap is None or not gap[slot]:
            return []
        found.append(gap[slot])
    return found


def suspects_of(sheet: Worksheet, at: int) -> Iterator[tuple[int, list[int]]]:
    """The rows of which a summed column could be wrong, each with its groups' gaps."""
    number, slot = sheet.totals.slots[at][0]
    for group, gap in sheet.gaps.items():
        if group[0] == number and gap[slot]:
            for id in sheet.suspects_in(group):
                if gaps := gaps_of(sheet, sheet.rows[id], at):
                    yield id, gaps


def _by_gaps(sheet: Worksheet) -> Iterator[Repair]:
    for at in sheet.totals.slots:
        for id, gaps in suspects_of(sheet, at):
            for gap in dict.fromkeys(gaps):
                if gaps.count(gap) >= min(2, len(gaps)):
                    value = (sheet.rows[id][at] or 0) + gap
                    yield from _edits(sheet, id, at, value)
                    if not value and sheet.nullable[at]:
                        yield from _edits(sheet, id, at, None)


def _moves(sheet: Worksheet) -> Iterator[Repair]:
    """A row may belong to a group that is short of just its figures."""
    short: dict[tuple[int, Vector], list[Group]] = defaultdict(list)
    for group, gap in sheet.gaps.items():
        if gap[0] >= 0:
            short[group[0], gap].append(group)
    for (number, key), gap in list(sheet.gaps.items()):
        if gap[0] > 0:
            continue
        lacking = [each for each, gap in sheet.gaps.items() if each[0] == number and gap[0] > 0]
        for id in sheet.suspects_in((number, key)):
            row = sheet.rows[id]
            exact = short.get((number, sheet.evidence.entries(row)[number][1]), ())
            for _, target in lacking if gap[0] and sheet.evidence.is_broken(row) else exact:
                if len(parts := differing(key, target)) == 1:
                    at, value = sheet.totals.by[number][parts[0]], target[parts[0]]
                    for each in _edits(sheet, id, at, value):
                        pattern = (at, value) if each.flagged else None
                        yield Repair(each.ids, each.row, each.effect, pattern, each.flagged)


def _deletions(sheet: Worksheet) -> Iterator[Repair]:
    for group, gap in sheet.gaps.items():
        if gap[0] < 0:
            for id in sheet.suspects_in(group):
                entries = sheet.evidence.entries(sheet.rows[id])
                if gap == tuple([-each for each in entries[group[0]][1]]):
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
