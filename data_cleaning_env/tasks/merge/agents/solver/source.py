"""Undoes a source's habits, as far as some of its links show them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from data_cleaning_env.records.dataset import DataRow, DataTable, Value
from data_cleaning_env.tasks.merge.agents.solver import units
from data_cleaning_env.tasks.merge.agents.solver.cells import decimals_of, read_cell
from data_cleaning_env.tasks.merge.evidence import (
    TRIMMED_CHARS,
    Precision,
    Reading,
    Record,
    may_stand_for,
    tokens,
)

# For a row's place in its source, that of its row in the lead.
Links = Mapping[int, int]

# Names are taken to be cut if this share of them is about as long as the longest.
_CUT_SHARE = 0.1
# A word is taken to be left out if this many rows, and this share of those that might, lack it.
_LEAST_OMISSIONS = 4
_OMITTED_SHARE = 0.7


class Lead:
    def __init__(self, table: DataTable) -> None:
        self.columns = table.columns[3:]
        self.categories = [row[2] for row in table.rows]
        self.records = [
            Record(tokens(str(row[1])), tuple(map(_exact, row[3:])), is_full=True)
            for row in table.rows
        ]
        self.precisions = [
            Precision(
                max(0, decimals_of(f.value for each in self.records if (f := each.figures[at]))),
                is_angle=column.note.startswith("degrees"),
            )
            for at, column in enumerate(self.columns)
        ]


def _exact(cell: Value) -> Reading | None:
    return None if cell is None else Reading(float(cell))


class SourceReader:
    def __init__(self, table: DataTable, lead: Lead) -> None:
        self.table, self._lead = table, lead
        names = [str(row[1]) for row in table.rows]
        start, longest = Prefix.similarity(min(names), max(names)), max(map(len, names))
        is_long = [len(name) >= longest - TRIMMED_CHARS for name in names]
        cuts = sum(is_long) >= _CUT_SHARE * len(names)
        # Each row by its name alone.
        self.named = [
            Record(tokens(name[start:]), (None,) * len(lead.columns), cuts and long)
            for name, long in zip(names, is_long, strict=True)
        ]
        self._office, self._day = map(table.column_names.index, ("office", "entered"))

    def day(self, row: DataRow) -> str:
        return str(row[self._day])

    def records(self, links: Links) -> list[Record]:
        columns = [self._readings(at, links) for at in range(len(self._lead.columns))]
        omits = self._omitted(links)
        return [
            record._replace(figures=figures, omits=omits)
            for record, figures in zip(self.named, zip(*columns, strict=True), strict=True)
        ]

    def categories(self, links: Links) -> list[Value]:
        """Each row's, as the lead spells it. Offices may differ in their codes."""
        keys = [(row[self._office], row[2]) for row in self.table.rows]
        votes: dict[tuple[Value, Value], Counter[Value]] = defaultdict(Counter)
        for place, target in links.items():
            if keys[place][1] is not None and (category := self._lead.categories[target]):
                votes[keys[place]][category] += 1
        return [votes[key].most_common(1)[0][0] if key in votes else None for key in keys]

    def _readings(self, column: int, links: Links) -> Sequence[Reading | None]:
        columns, rows = self.table.columns, self.table.rows
        notes, note = [each.note for each in columns], f"for {self._lead.columns[column].name}"
        if note not in notes:
            return [None] * len(rows)
        cell = notes.index(note)
        portion = next((at for at, e in enumerate(columns) if e.type == "REAL" and not e.note), 0)
        entries = {}
        for place, row in enumerate(rows):
            if written := read_cell(row[cell]):
                known = self._lead.records[links[place]].figures[column] if place in links else None
                entries[place] = units.Entry(
                    written,
                    str(row[self._office]),
                    self.day(row),
                    float(row[portion] or 1) if portion else 1,
                    known.value if known else None,
                )
        found = units.readings(list(entries.values()), self._lead.precisions[column])
        return list(map(dict(zip(entries, found, strict=True)).get, range(len(rows))))

    def _omitted(self, links: Links) -> frozenset[str]:
        due: Counter[str] = Counter()
        lost: Counter[str] = Counter()
        for place, target in links.items():
            row, full = self.named[place], self._lead.records[target].words
            if not row.is_cut:
                due.update(set(full))
                lost.update(_lost_words(row.words, full))
        return frozenset(
            word
            for word, count in lost.items()
            if count >= max(_LEAST_OMISSIONS, _OMITTED_SHARE * due[word])
        )


def _lost_words(written: Sequence[str], full: Sequence[str]) -> set[str]:
    """Each written word accounts for one. The longest choose first, since they can mean least."""
    left = list(full)
    for short in sorted(written, key=len, reverse=True):
        if meanings := [word for word in left if may_stand_for(short, word)]:
            left.remove(max(meanings, key=partial(fuzz.ratio, short)))
    return set(left)
