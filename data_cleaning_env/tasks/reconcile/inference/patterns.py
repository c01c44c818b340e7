"""The repairs that rows suggest by themselves: a broken rule, a repeated key, a held row."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, combinations, product

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row, differing, put, swapped
from data_cleaning_env.tasks.reconcile.checks.totals import shows_in
from data_cleaning_env.tasks.reconcile.inference.batches import Hypothesis
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet

# Rows that differ in more columns than this are not two versions of one record.
_MOST_CONFLICTS = 6
# A key that more different rows than this share is no sign that two of them are one.
_MOST_VERSIONS = 6
# Of the values that rows with one key have, so many of the commonest may be the right one.
_MOST_VALUES = 3


class Patterns:
    """Each repair is worked out once, since it depends only on the rows as they started."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.conversions: list[Hypothesis] = []
        self._edits: dict[Hashable, list[Repair]] = {}
        repeated = [ids for ids in sheet.by_key.values() if len(ids) > 1]
        merges = [each for ids in repeated for each in self._merges(ids)]
        self._unmerged = set(chain.from_iterable(repeated)) if sheet.layout.unique else set()
        # Every way to mend the rows that cannot stay as they are.
        self.required = [
            *(each for id in sheet.broken if id not in self._unmerged for each in self._mends(id)),
            *(merges if sheet.layout.unique else ()),
        ]
        self.offered = [*self.required, *(() if sheet.layout.unique else merges), *self._held()]
        self._disagreements = list(self._dependencies())

    def showing(self) -> list[Repair]:
        """Those that are still open, and move only figures that have a gap."""
        sheet = self.sheet
        repairs = chain(self.offered, self._converted(), self._agreed())
        return [
            each for each in repairs if sheet.is_open(each) and shows_in(each.effect, sheet.gaps)
        ]

    def edits(self, id: int, at: int, value: object, cause: Hashable = None) -> list[Repair]:
        """Set one cell, and mend what that breaks."""
        if (key := (id, at, value, cause)) not in self._edits:
            sheet, old = self.sheet, self.sheet.start[id]
            rows = sheet.evidence.completions(put(old, at, value), frozenset([at]))
            flagged = cause is not None or id in sheet.broken
            self._edits[key] = [
                sheet.repair((id,), row, cause and (cause, differing(old, row)), flagged)
                for row in (() if id in self._unmerged else rows)
            ]
        return self._edits[key]

    def _scope(self, row: Row) -> Row:
        return tuple(row[at] for at in self.sheet.layout.scopes[:1])

    def _mends(self, id: int) -> Iterator[Repair]:
        evidence, old = self.sheet.evidence, self.sheet.start[id]
        swaps = (swapped(old, *pair) for pair in evidence.rules.swappable)
        rows = [*evidence.completions(old), *(row for row in swaps if not evidence.is_broken(row))]
        for row in dict.fromkeys(rows):
            yield self.sheet.repair((id,), row, self._pattern(old, row), True)

    def _pattern(self, old: Row, new: Row) -> Hashable:
        """A wrong entry of a reference table reaches other columns in each row, in any feed."""
        rules, changed = self.sheet.evidence.rules, differing(old, new)
        followed = set(changed).difference(*(each.copies for each in rules.lookups))
        if len(followed) == len(changed):
            return self._scope(old), changed
        parts = (
            n for each in rules.formulas for n, at in enumerate(each.columns) if at in followed
        )
        return "looked up", frozenset(parts)

    def _merges(self, ids: list[int]) -> Iterator[Repair]:
        versions = defaultdict(list)
        for id in ids:
            versions[self.sheet.layout.content(self.sheet.start[id])].append(id)
        pairs = [
            pair for each in versions.values() for pair in zip(each[::2], each[1::2], strict=False)
        ]
        if len(versions) <= _MOST_VERSIONS:
            pairs += combinations((each[-1] for each in versions.values()), 2)
        for pair in pairs:
            first, second = (self.sheet.start[id] for id in pair)
            for row in _merged(self.sheet.evidence, first, second):
                yield self.sheet.repair(pair, row, ("merge", first == second), True)

    def _held(self) -> Iterator[Repair]:
        sheet = self.sheet
        for row in sheet.held:
            is_loaded = sheet.layout.unique and sheet.evidence.key(row) in sheet.by_key
            if sheet.totals.summaries and not is_loaded:
                yield sheet.repair((), row, ("insert", self._scope(row)), True)

    def _converted(self) -> Iterator[Repair]:
        """A result follows a converted operand, and the other operand stays."""
        sheet = self.sheet
        operands = [{rule.left, rule.right} for rule in sheet.evidence.rules.formulas]
        for each in self.conversions:
            fixed = {at for pair in operands if each.column in pair for at in pair} - {each.column}
            for id in sheet.suspects_of(each.measure):
                row = sheet.start[id]
                value = each.undone(row, sheet.layout.date)
                if value is not None and id not in sheet.broken:
                    for repair in self.edits(id, each.column, value, each):
                        if repair.row and fixed.isdisjoint(differing(row, repair.row)):
                            yield repair

    def _dependencies(self) -> Iterator[tuple[int, int, object, Hashable]]:
        """Where rows that should agree do not, any of their values may be the right one."""
        layout, rows = self.sheet.layout, self.sheet.start
        for dependency in layout.schema.dependencies:
            at, on = layout.at[dependency.column], layout.places(dependency.on)
            groups = defaultdict(list)
            for id, row in rows.items():
                groups[tuple([row[each] for each in on])].append(id)
            for key, ids in groups.items():
                values = Counter(rows[id][at] for id in ids)
                if len(values) > 1 and None not in key:
                    for id, (value, _) in product(ids, values.most_common(_MOST_VALUES)):
                        if value not in (None, rows[id][at]):
                            yield id, at, value, (key, value)

    def _agreed(self) -> Iterator[Repair]:
        sheet = self.sheet
        for id, at, value, cause in self._disagreements:
            if id in sheet.suspects and (at not in sheet.totals.slots or sheet.gaps_of(id, at)):
                yield from (each for each in self.edits(id, at, value, cause) if each.effect)


def _merged(evidence: Evidence, row: Row, other: Row) -> list[Row]:
    """Each row that takes every cell from one of two versions and keeps the rules."""
    if (feed := evidence.layout.feed) is not None:
        other = put(other, feed, row[feed])
    if len(differing(row, other)) > _MOST_CONFLICTS:
        return []
    choices = [
        (a,) if a == b or b is None else (b,) if a is None else (a, b)
        for a, b in zip(row, other, strict=True)
    ]
    return [each for each in product(*choices) if not evidence.is_broken(each)]
