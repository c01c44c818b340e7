"""A fact table in the course of its repair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.checks.totals import Amounts, Group, add, closes


@dataclass(frozen=True, slots=True, eq=False)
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
        self.start, self.held = rows, list(held)
        # Only asked whether it has an id: the order of a set would not replay.
        self.suspects = set(rows)
        self.applied: dict[Repair, None] = {}
        self.members: dict[Group, list[int]] = defaultdict(list)
        self.by_key: dict[Row, list[int]] = defaultdict(list)
        self.entries = {id: evidence.entries(row) for id, row in rows.items()}
        for id, row in rows.items():
            self.by_key[evidence.key(row)].append(id)
            for group, _ in self.entries[id]:
                self.members[group].append(id)
        sums = [
            (group, tuple(map(sum, zip(*vectors, strict=True))))
            for group, ids in self.members.items()
            for vectors in [[self.entries[id][group[0]][1] for id in ids]]
        ]
        # The trusted figures less the table's, for the groups in which they differ.
        self.gaps = add(dict(evidence.trusted), sums, -1)
        self.broken = {id: row for id, row in rows.items() if evidence.is_broken(row)}
        date = self.layout.date
        self.days = [] if date is None else sorted({str(row[date]) for row in rows.values()})
        self.nullable = [None in column for column in zip(*rows.values(), strict=True)]

    def repair(
        self, ids: tuple[int, ...], row: Row | None, pattern: Hashable = None, flagged: bool = False
    ) -> Repair:
        effect: Amounts = {}
        for id in ids:
            add(effect, self.entries[id], -1)
        if row is not None:
            add(effect, self.evidence.entries(row))
        return Repair(ids, row, effect, pattern, flagged)

    def identity(self, repair: Repair) -> Hashable:
        """Equal for repairs that leave the same table, such as deleting either of two like rows."""
        content = self.layout.content
        removed, added = [content(self.start[id]) for id in repair.ids], repair.row
        if added is not None and (added := content(added)) in removed:
            removed.remove(added)
            added = None
        return frozenset(removed), len(removed), added

    def is_open(self, repair: Repair) -> bool:
        return repair not in self.applied and self.suspects.issuperset(repair.ids)

    def closed_by(self, repair: Repair) -> list[Group]:
        gaps = self.gaps
        return [group for group, delta in repair.effect.items() if closes(delta, gaps.get(group))]

    def suspects_in(self, group: Group) -> list[int]:
        return [id for id in self.members.get(group, ()) if id in self.suspects]

    def gaps_of(self, id: int, at: int) -> list[int]:
        """A summed column's gap in each of the row's groups, or none if any of them agrees."""
        entries, found = self.entries[id], []
        for number, slot in self.totals.slots[at]:
            gap = self.gaps.get(entries[number][0])
            if gap is None or not gap[slot]:
                return []
            found.append(gap[slot])
        return found

    def suspects_of(self, at: int) -> list[int]:
        """The rows of which a summed column could be wrong."""
        number, slot = self.totals.slots[at][0]
        groups = [group for group, gap in self.gaps.items() if group[0] == number and gap[slot]]
        return [id for group in groups for id in self.suspects_in(group) if self.gaps_of(id, at)]

    def apply(self, repair: Repair) -> None:
        self.applied[repair] = None
        self.suspects.difference_update(repair.ids)
        add(self.gaps, repair.effect.items(), -1)

    def undo(self, repair: Repair) -> None:
        del self.applied[repair]
        self.suspects.update(repair.ids)
        add(self.gaps, repair.effect.items())

    def mended(self) -> list[tuple[int | None, Row]]:
        """The table as it stands. An inserted row has no id."""
        kept = [(id, row) for id, row in self.start.items() if id in self.suspects]
        made = [(min(each.ids, default=None), each.row) for each in self.applied if each.row]
        return [*kept, *made]
