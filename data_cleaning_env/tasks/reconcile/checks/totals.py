"""Summaries of fact rows, and the gaps between them and the trusted ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from data_cleaning_env.records.dataset import Column, DataTable
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row, decode, encode

# A summary's number, and the values of its grouping columns.
Group = tuple[int, Row]
# A count of rows (0 in a summary that has none), then the summary's sums.
Vector = tuple[int, ...]
# No group's vector is all zeros.
Amounts = dict[Group, Vector]
Entries = tuple[tuple[Group, Vector], ...]


def add(amounts: Amounts, more: Iterable[tuple[Group, Vector]], sign: int = 1) -> Amounts:
    """Adds in place, and returns `amounts`."""
    for group, vector in more:
        if old := amounts.get(group):
            vector = tuple([a + sign * b for a, b in zip(old, vector, strict=True)])
        elif sign < 0:
            vector = tuple([-each for each in vector])
        if any(vector):
            amounts[group] = vector
        elif old:
            del amounts[group]
    return amounts


def shows_in(effect: Amounts, gaps: Amounts) -> bool:
    """Whether all that an effect moves has a gap. Faults never cancel, so this holds for each.

    A row that enters or leaves a group needs only some gap there, as another may take its place.
    """
    for group, delta in effect.items():
        gap = gaps.get(group)
        if gap is None:
            return False
        if not delta[0] and any(moved and not gap[at] for at, moved in enumerate(delta)):
            return False
    return True


def closes(delta: Vector, gap: Vector | None) -> bool:
    """Whether a change of one group makes all that it moves agree."""
    return gap is not None and all(moved == gap[at] for at, moved in enumerate(delta) if moved)


class Totals:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.summaries = layout.schema.summaries
        self.by = [layout.places(each.by) for each in self.summaries]
        self.sums = [layout.places(each.sums) for each in self.summaries]
        self.counted = [int(each.count is not None) for each in self.summaries]
        # For each summed column: its summaries, with its place in their vectors.
        self.slots: dict[int, list[tuple[int, int]]] = {}
        for number, sums in enumerate(self.sums):
            for slot, at in enumerate(sums, 1):
                self.slots.setdefault(at, []).append((number, slot))
        self._parts = list(enumerate(zip(self.by, self.counted, self.sums, strict=True)))

    def entries(self, row: Row) -> Entries:
        """What a row adds to each summary."""
        return tuple(
            [
                ((number, tuple([row[at] for at in by])), (count, *[row[at] or 0 for at in sums]))
                for number, (by, count, sums) in self._parts
            ]
        )

    def effect(self, removed: Iterable[Row], added: Iterable[Row]) -> Amounts:
        amounts: Amounts = {}
        for sign, rows in ((-1, removed), (1, added)):
            for row in rows:
                add(amounts, self.entries(row), sign)
        return amounts

    def read(self, tables: Mapping[str, DataTable]) -> Amounts:
        """The trusted figures."""
        amounts: Amounts = {}
        for number in range(len(self.summaries)):
            add(amounts, self._read(number, tables[self.summaries[number].table]))
        return amounts

    def _read(self, number: int, table: DataTable) -> Iterator[tuple[Group, Vector]]:
        summary, place = self.summaries[number], table.column_names.index
        by, sums = (
            [(self.layout.fields[self.layout.at[ours]], place(theirs)) for ours, theirs in pairs]
            for pairs in (summary.by.items(), summary.sums.items())
        )
        counts = [place(summary.count)] if summary.count else []
        for row in table.rows:
            count = sum(int(row[at] or 0) for at in counts)
            key = tuple([encode(field, row[at]) for field, at in by])
            yield (number, key), (count, *[encode(field, row[at]) or 0 for field, at in sums])

    def table(self, number: int, amounts: Amounts) -> DataTable:
        """One summary of these amounts, as the agent sees it."""
        summary, fields = self.summaries[number], self.layout.fields
        by, sums = ([fields[at] for at in places[number]] for places in (self.by, self.sums))
        columns = (
            *(Column(summary.by[each.name], each.type) for each in by),
            *([Column(summary.count, "INTEGER", "number of rows")] if summary.count else []),
            *(Column(summary.sums[each.name], each.type, f"sum of {each.name}") for each in sums),
        )
        keys = sorted((key for of, key in amounts if of == number), key=sort_key)
        rows = [
            (*map(decode, by, key), *vector[: self.counted[number]], *map(decode, sums, vector[1:]))
            for key in keys
            for vector in [amounts[number, key]]
        ]
        indexes = (tuple(summary.by.values()),) if summary.by else ()
        return DataTable(summary.table, columns, rows, False, summary.description, None, indexes)


def sort_key(values: Sequence[object]) -> list[tuple[bool, object]]:
    """Sorts NULLs last."""
    return [(value is None, value) for value in values]
