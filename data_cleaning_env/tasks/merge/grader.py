"""Judges the links and the master's cells."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz, utils

from data_cleaning_env.records.dataset import Assessment, DataRow, TableRows, Tally, Value

MASTER = "master"
# A new row's name may be tidied, but must still be like a name that the thing has.
_LEAST_NAME_LIKENESS = 60


class Cell(NamedTuple):
    """One cell of the master.

    Args:
        kind: The kind that it counts in.
        value: What it should hold.
        ranges: The figures that are as good as that.
        origin: Where the value comes from.
        also: Another text that does no harm.
    """

    kind: str
    value: Value
    ranges: tuple[tuple[float, float], ...] = ()
    origin: str = ""
    also: str | None = None

    def accepts(self, value: Value) -> bool:
        if isinstance(value, float):
            return any(low <= value <= high for low, high in self.ranges)
        return value == self.value or (value is not None and value == self.also)


class Link(NamedTuple):
    """One row of a source: the thing that it lists, its kind, and its name as shown."""

    thing: int
    kind: str
    name: str


@dataclass
class _Count:
    items: int = 0
    right: int = 0
    wrong: int = 0
    misses: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class MergeGrader:
    """
    Args:
        columns: The master's, after its id and name.
        start: The master's first row for each thing that the lead source lists.
        names: The true name of each thing that is listed.
        cells: What each such thing's row should hold in `columns`.
        links: Each source's rows in id order, by its name.
        explanations: By kind.
    """

    columns: Sequence[str]
    start: Mapping[int, DataRow]
    names: Mapping[int, str]
    cells: Mapping[int, Sequence[Cell]]
    links: Mapping[str, Sequence[Link]]
    explanations: Mapping[str, str]

    def assess(self, tables: TableRows) -> Assessment:
        master = {row[0]: row for row in tables[MASTER]}
        answers = [
            (f"{source} {row[0]}", link, row[-1])
            for source, links in self.links.items()
            for link, row in zip(links, tables[source], strict=True)
        ]
        homes = self._homes(master, answers)
        counts: dict[str, _Count] = defaultdict(_Count)
        for place, link, answer in answers:
            count = counts[link.kind]
            count.items += 1
            if answer is not None and answer == homes.get(link.thing):
                count.right += 1
            else:
                count.wrong += answer is not None
                count.misses.append(self._missed_link(place, link, answer, master, homes))
        for thing in self.cells:
            self._count_cells(thing, master[homes[thing]] if thing in homes else None, counts)
        damaged = list(self._damage(master, {answer for *_, answer in answers}))
        tallies = [
            Tally(kind, each.items, each.right, each.wrong, 0, self.explanations[kind], each.misses)
            for kind, each in sorted(counts.items())
            if each.items or each.wrong
        ]
        return Assessment(tallies, len(damaged), damaged)

    def _homes(
        self, master: Mapping[Value, DataRow], answers: Sequence[tuple[str, Link, Value]]
    ) -> dict[int, Value]:
        """Each thing's row in the master. A new row is the home of one thing at most."""
        homes = {thing: row[0] for thing, row in self.start.items() if row[0] in master}
        taken = {row[0] for row in self.start.values()}
        names = defaultdict(list)
        for _, link, _ in answers:
            names[link.thing].append(link.name)
        votes = Counter(
            (link.thing, answer)
            for _, link, answer in answers
            if link.thing not in self.start and answer in master
        )
        for (thing, answer), _ in votes.most_common():
            is_free = thing not in homes and answer not in taken
            if is_free and _is_like(master[answer][1], [self.names[thing], *names[thing]]):
                homes[thing] = answer
                taken.add(answer)
        return homes

    def _missed_link(
        self,
        place: str,
        link: Link,
        answer: Value,
        master: Mapping[Value, DataRow],
        homes: Mapping[int, Value],
    ) -> str:
        if link.thing in self.start:
            truth = f"master {self.start[link.thing][0]}"
        elif link.thing in homes:
            truth = f"your new master row {homes[link.thing]}"
        else:
            truth = "missing from the master, and needs a new row of its own under its name"
        given = "It has no link." if answer is None else f"It is linked to {answer}"
        if answer is not None:
            given += f' "{master[answer][1]}".' if answer in master else ", which is no master row."
        return f'{place} "{link.name}" is {truth}: "{self.names[link.thing]}". {given}'

    def _count_cells(self, thing: int, row: DataRow | None, counts: dict[str, _Count]) -> None:
        empty = (None,) * len(self.columns)
        start = self.start[thing][2:] if thing in self.start else empty
        now = row[2:] if row else empty
        for column, cell, first, value in zip(
            self.columns, self.cells[thing], start, now, strict=True
        ):
            count, is_item = counts[cell.kind], not cell.accepts(first)
            count.items += is_item
            if cell.accepts(value):
                count.right += is_item
                continue
            count.wrong += value != first
            place = f"master {row[0]}" if row else "the missing master row"
            origin = f", from {cell.origin}" if cell.origin else ""
            count.misses.append(
                f"{column} of {place} should be {_shown(cell.value)}{origin}, not {_shown(value)}"
                f' ("{self.names[thing]}").'
            )

    def _damage(self, master: Mapping[Value, DataRow], linked: set[Value]) -> Iterator[str]:
        names = {row[0]: row[1] for row in self.start.values()}
        for key, name in names.items():
            if key not in master:
                yield f'master {key} "{name}" was deleted.'
            elif master[key][1] != name:
                yield f'master {key} "{name}" was renamed.'
        for key in master:
            if key not in names and key not in linked:
                yield f"master {key} was added, and no row is linked to it."


def _is_like(name: Value, names: Sequence[str]) -> bool:
    return isinstance(name, str) and any(
        fuzz.token_sort_ratio(name, each, processor=utils.default_process) >= _LEAST_NAME_LIKENESS
        for each in names
    )


def _shown(value: Value) -> str:
    return "NULL" if value is None else str(value)
