"""A fact table in the course of its repair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.checks.totals import Amounts, Group, add


@dataclass(frozen=True, slots=True)
class Repair:
    """One account of one fault: these rows go, and this row, if any, takes their place.

    Args:
        pattern: What it has in common with the repairs of other rows that went wrong alike. None
            if only the totals suggest it.
        flagged: Whether the rows show by themselves that something is amiss.
    """

    ids: tuple[int, ...]
    row: Row | None
    effect: Amounts
    pattern: Hashable = None
    flagged: bool = False


class Worksheet:
    """A row has at most one fault, so a mended row is no longer a suspect."""

    def __init__(self, evidence: Evidence, rows: Mapping[int, Row], held: Iterable[Row]) -> None:
        self.evidence = evidence
        self.layout, self.totals = evidence.layout, evidence.totals
        self.start = rows
        self.rows = dict(rows)
        self.held = list(held)
        self.inserted: list[Row] = []
        # Dicts stand for sets wherever the order must replay.
        self.suspects = dict(rows)
        self.members: dict[Group, list[int]] = defaultdict(list)
        self.by_key: dict[Row, list[int]] = defaultdict(list)
        for id, row in rows.items():
            self.by_key[evidence.key(row)].append(id)
            for group, _ in evidence.entries(row):
                self.members[group].append(id)
        sums = [
            (group, tuple(map(sum, zip(*vectors, strict=True))))
            for group, ids in self.members.items()
            for vectors in [[evidence.entries(rows[id])[group[0]][1] for id in ids]]
        ]
        # The trusted figures less the table's, for the groups in which they differ.
        self.gaps = add(dict(evidence.trusted), sums, -1)
        self.broken = [id for id, row in rows.items() if evidence.is_broken(row)]
        self.repeated = [ids for ids in self.by_key.values() if len(ids) > 1]
        self.nullable = [None in column for column in zip(*rows.values(), strict=True)]
        # Columns that were converted back, in rows whose other columns have yet to follow.
        self.locked: dict[int, frozenset[int]] = {}
        # Every repair that was weighed, and those that were made, for the search for rivals.
        self.considered: list[Repair] = []
        self.applied: list[Repair] = []

    def effect(self, removed: Iterable[Row], added: Row | None) -> Amounts:
        amounts: Amounts = {}
        for row in removed:
            add(amounts, self.evidence.entries(row), -1)
        return amounts if added is None else add(amounts, self.evidence.entries(added))

    def repair(
        self, ids: tuple[int, ...], row: Row | None, pattern: Hashable = None, flagged: bool = False
    ) -> Repair:
        return Repair(ids, row, self.effect([self.rows[id] for id in ids], row), pattern, flagged)

    def suspects_in(self, group: Group) -> list[int]:
        return [id for id in self.members.get(group, ()) if id in self.suspects]

    def identity(self, repair: Repair) -> Hashable:
        """Equal for repairs that leave the same table, such as deleting either of two like rows."""
        content = self.layout.content
        removed = frozenset(content(self.rows[id]) for id in repair.ids)
        return removed, len(repair.ids), repair.row and content(repair.row)

    def apply(self, repair: Repair) -> None:
        self.applied.append(repair)
        add(self.gaps, repair.effect.items(), -1)
        for id in repair.ids:
            del self.suspects[id], self.rows[id]
        if repair.row is not None and repair.ids:
            self.rows[repair.ids[0]] = repair.row
        elif repair.row is not None:
            self.inserted.append(repair.row)
            if repair.row in self.held:
                self.held.remove(repair.row)

    def convert(self, id: int, at: int, row: Row) -> None:
        """Set one column. If a rule then breaks, the row stays a suspect in its other columns."""
        self.apply(self.repair((id,), row))
        if self.evidence.is_broken(row):
            self.suspects[id] = row
            self.locked[id] = frozenset([at])
            self.broken.append(id)
