"""Rows on which subtle faults show: nulls, orphans, matches, ties and boundary values.

Each is a copy of a real row with a new key and a value or two changed. It comes with copies of
the rows that refer to the original, so that it gets past inner joins.
"""

import json
import random
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

from dataops_core.engines.duckdb import Table, engine
from dataops_core.engines.quoting import quote_name, quote_text
from pipeline_debug_env.tasks.dbt.column_types import is_number, is_text, is_time
from pipeline_debug_env.tasks.dbt.importing.lineage import Lineage, SourceColumn

# Each value as DuckDB writes it as text.
Row = dict[str, str | None]

_MOST_FOR_A_SOURCE = 36
_MOST_LITERALS = 8
_ROWS_READ = 2_000
_CHILD_ROWS = 2


@dataclass(frozen=True, eq=False)
class Addition:
    rows: tuple[tuple[str, Row], ...]

    @property
    def sources(self) -> frozenset[str]:
        return frozenset(table for table, _ in self.rows)


class AddedRows:
    def __init__(self, sources: Mapping[str, Table], lineage: Lineage, rng: random.Random) -> None:
        self._sources, self._lineage, self._rng = sources, lineage, rng
        self._types = {name: engine().shape(table).columns for name, table in sources.items()}
        self._rows = {name: _first_rows(table) for name, table in sources.items()}
        self._joins = sorted({*lineage.joins, *((b, a) for a, b in lineage.joins)})
        self._keys = {name: self._key(name) for name in sources}
        self._serials = count(1)
        self.candidates = [each for name in sources for each in self._additions(name)]
        self._numbers = {each: number for number, each in enumerate(self.candidates)}
        self._tables = {name: self._table(name) for name in sources}

    def apply(self, additions: Sequence[Addition]) -> dict[str, Table]:
        """The sources that these add to, with their rows."""
        changed = {}
        for name, table in self._sources.items():
            numbers = sorted(self._numbers[each] for each in additions if name in each.sources)
            if numbers:
                sql = f"from t union all select * exclude (__n) from added where __n in {numbers}"
                changed[name] = Table.query(sql, {"t": table, "added": self._tables[name]})
        return changed

    def _table(self, name: str) -> Table:
        """Every candidate row of a source. One JSON text is planned far sooner than VALUES."""
        rows = [
            [str(number), *row.values()]
            for number, each in enumerate(self.candidates)
            for table, row in each.rows
            if table == name
        ]
        columns = ", ".join(
            f"try_cast(r[{place}] as {kind}) as {quote_name(column)}"
            for place, (column, kind) in enumerate(
                [("__n", "INTEGER"), *self._types[name].items()], 1
            )
        )
        values = f"unnest(from_json({quote_text(json.dumps(rows))}, '[[\"VARCHAR\"]]'))"
        return Table.query(f"select {columns} from (select {values} as r)", {})

    def _key(self, table: str) -> str | None:
        """The column that tells the rows apart, as far as the names, the tests and the rows say."""
        rows = self._rows[table]
        keylike = [
            name
            for name, kind in self._types[table].items()
            if is_number(kind) or is_text(kind) or kind == "UUID"
        ]
        distinct = [
            name for name in keylike if len({row[name] for row in rows} - {None}) == len(rows)
        ]
        tested = [name for name in keylike if SourceColumn(table, name) in self._lineage.unique]
        named = [name for name in distinct if name.lower() == "id"]
        joined = [name for name in distinct if any(a == (table, name) for a, _ in self._joins)]
        tested.sort(key=lambda name: name not in distinct)
        return next(iter([*named, *tested, *(name for name in joined if name == keylike[0])]), None)

    def _additions(self, table: str) -> Iterator[Addition]:
        if not self._rows[table]:
            return
        kinds = [
            list(each)
            for each in (
                self._ties(table),
                self._boundaries(table),
                self._nulls(table),
                self._links(table),
            )
        ]
        for each in kinds:
            self._rng.shuffle(each)
        # The kinds take turns, so that a wide table's nulls leave room for the others.
        ranked = sorted(
            ((place, pair) for each in kinds for place, pair in enumerate(each)), key=lambda x: x[0]
        )
        for _, (original, changes) in ranked[:_MOST_FOR_A_SOURCE]:
            yield Addition(tuple(self._copies(table, original, changes)))

    def _ties(self, table: str) -> Iterator[tuple[Row, Row]]:
        """The same again, then with other amounts, then with other times too."""
        for _ in range(2):
            row = self._pick(table)
            amounts: Row = {}
            times: Row = {}
            for name, kind in self._sensitive(table):
                value = row[name]
                if value is None or any(
                    a == (table, name) for a, _ in self._joins if not is_time(kind)
                ):
                    continue
                if is_number(kind):
                    amounts[name] = f"{float(value) + self._rng.randint(100, 900) / 100:.2f}"
                elif is_time(kind) and (moment := _moment(value)):
                    times[name] = str(moment - timedelta(days=40))
            yield from ((row, changes) for changes in ({}, amounts, amounts | times))

    def _boundaries(self, table: str) -> Iterator[tuple[Row, Row]]:
        for name, kind in self._types[table].items():
            column = SourceColumn(table, name)
            values = sorted(self._lineage.literals.get(column, ()))
            if kind == "BOOLEAN" and column in self._lineage.sensitive:
                values = ["true", "false"]
            for value in self._rng.sample(values, min(len(values), _MOST_LITERALS)):
                yield self._pick(table), {name: value.strip("%")}
            if is_number(kind) and values:
                yield self._pick(table), {name: "-5"}
        for a, b in sorted({*self._lineage.ranges, *((b, a) for a, b in self._lineage.ranges)}):
            if a.table == table and self._rows[b.table]:
                row = self._pick(table)
                yield row, {a.name: (row if b.table == table else self._pick(b.table))[b.name]}

    def _nulls(self, table: str) -> Iterator[tuple[Row, Row]]:
        for name, _ in self._sensitive(table):
            if any(row[name] is not None for row in self._rows[table]):
                yield self._pick(table), {name: None}

    def _links(self, table: str) -> Iterator[tuple[Row, Row]]:
        """An orphan and a match for each foreign key, and rows in which all of them match."""
        foreign: dict[str, list[str | None]] = {}
        for ours, theirs in self._joins:
            if ours.table == table and ours.name != self._keys[table]:
                values = foreign.setdefault(ours.name, [])
                values += [row[theirs.name] for row in self._rows[theirs.table][:50]]
        for name in foreign:
            yield self._pick(table), {name: self._fresh(table, name)}
        for _ in range(2 + min(len(foreign), 4) if foreign else 0):
            matches = {name: self._rng.choice(each) for name, each in foreign.items() if each}
            yield self._pick(table), matches

    def _copies(self, table: str, original: Row, changes: Row) -> Iterator[tuple[str, Row]]:
        key = self._keys[table]
        row = original | changes
        if key is None or key in changes:
            yield table, row
            return
        row[key] = self._fresh(table, key)
        yield table, row
        children = [child for parent, child in self._joins if parent == (table, key)]
        # With many children it is a dimension, whose rows need none of them to get through.
        for child in children if len(children) <= 3 else ():
            rows = [each for each in self._rows[child.table] if each[child.name] == original[key]]
            child_key = self._keys[child.table]
            for each in rows[: _CHILD_ROWS if child.table != table else 0]:
                own = {child_key: self._fresh(child.table, child_key)} if child_key else {}
                yield child.table, each | own | {child.name: row[key]}

    def _fresh(self, table: str, column: str) -> str | None:
        """A value that looks like the column's others, and is none of them."""
        kind, serial = self._types[table][column], next(self._serials)
        values = [value for row in self._rows[table] if (value := row[column])]
        if kind == "UUID":
            return str(uuid.UUID(int=self._rng.getrandbits(128), version=4))
        if is_number(kind) or (values and all(value.isdecimal() for value in values)):
            query = f"select max(try_cast({quote_name(column)} as bigint)) from t"
            (largest,) = engine().row(Table.query(query, {"t": self._sources[table]}))
            return str((largest or 0) + serial)
        return f"{self._rng.choice(values or [column])}{serial}" if is_text(kind) else None

    def _sensitive(self, table: str) -> list[tuple[str, str]]:
        return [
            (name, kind)
            for name, kind in self._types[table].items()
            if (table, name) in self._lineage.sensitive and name != self._keys[table]
        ]

    def _pick(self, table: str) -> Row:
        return self._rng.choice(self._rows[table])


def _first_rows(table: Table) -> list[Row]:
    query = f"select columns(*)::varchar from t limit {_ROWS_READ}"
    names = engine().shape(table).columns
    rows = engine().select(Table.query(query, {"t": table})).rows
    return [dict(zip(names, row, strict=True)) for row in rows]


def _moment(text: str) -> datetime | None:
    """None for an end of time, such as `infinity` or the year 1."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.year > 1 else None
