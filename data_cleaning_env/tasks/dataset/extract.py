"""One seed's part of the user's tables, as the clean data that faults are planted in."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from data_cleaning_env.records.dataset import DataRow, DataTable, Value
from data_cleaning_env.tasks.dataset.control_totals import (
    are_traceable,
    batch_columns,
    control_totals,
)
from data_cleaning_env.tasks.dataset.fact import Fact, used_columns
from data_cleaning_env.tasks.dataset.finding.series import free_name
from data_cleaning_env.tasks.reconcile.model import CleanData, Field, Schema, Summary

# For each true row, so many more are drawn that stand for voided ones.
_SPARE_SHARE = 0.06
_FEWEST_WITH_SPARE = 200
# An extract spans so many days, if the table does, so that a fault can have a period.
_DAYS = 20
# A longer reference table is cut to the rows that are referred to.
_MOST_WHOLE = 2_000
# Where no columns cross, rows are dealt out to this many batches for each root of their number.
_BATCHES = 1.3

_PURPOSES = (
    "These tables come from one database, and {table} was loaded again from its sources.",
    "This is a copy of {table} that was made for reporting, with the tables that go with it.",
    "We have moved {table} to a new system, and kept the related tables as they were.",
)
_EXTRACT = (
    "This is an extract. Only the columns that the listings call sums or numbers of rows are "
    "totals of it, and a gap in a series of numbers or dates does not show that a row is lost."
)


def extract(fact: Fact, size: int, rng: random.Random) -> CleanData:
    rows, spare = _drawn(fact, size, rng)
    spare = _rehomed(fact, rows, spare, rng)
    tables = _tables(fact, rows, spare)
    schema, taken = fact.schema, [table.name for table in tables]
    summaries = (*schema.summaries, *control_totals(schema, rows, taken, rng))
    if not are_traceable(schema, rows, summaries):
        batch = Field(free_name("load_batch", schema.names), "INTEGER")
        schema = replace(schema, fields=(*schema.fields, batch), batches=(batch.name,))
        count = round(_BATCHES * math.sqrt(len(rows)))
        rows, spare = ([(*row, rng.randint(1, count)) for row in each] for each in (rows, spare))
        summaries = (*schema.summaries, *control_totals(schema, rows, taken, rng))
    confirmed = {name for each in summaries for name in (*each.by, *each.sums)}
    schema = replace(
        schema,
        summaries=summaries,
        batches=schema.batches or batch_columns(schema, rows, rng),
        dependencies=tuple(each for each in schema.dependencies if each.column in confirmed)[:2],
        held=free_name("held_rows", [schema.table, *taken]) if spare else None,
    )
    return CleanData(
        schema=schema,
        rows=rows,
        spare=spare,
        tables=tables,
        purpose=rng.choice(_PURPOSES).format(table=schema.table),
        notes=(_EXTRACT,) if len(rows) < fact.size else (),
    )


def _drawn(fact: Fact, size: int, rng: random.Random) -> tuple[list[DataRow], list[DataRow]]:
    """The true rows and the spare ones, each in whole groups."""
    total, wanted = fact.size, round(size * (1 + _SPARE_SHARE))
    # To hold rows back would change one of two totals that cross, and these can stay as they are.
    if total < _FEWEST_WITH_SPARE or (total <= wanted and len(fact.schema.summaries) > 1):
        return [row for group in fact.groups for row in group], []
    groups = _window(fact, wanted, rng)
    rng.shuffle(groups)
    wanted = min(wanted, total)
    rows, spare = list[DataRow](), list[DataRow]()
    for group in groups:
        if len(spare) + len(group) <= wanted * _SPARE_SHARE / (1 + _SPARE_SHARE):
            spare += group
        elif len(rows) + len(spare) + len(group) <= wanted:
            rows += group
    if 2 * len(rows) < wanted:  # a few groups have nearly all the rows
        rows += max(groups, key=len)[: wanted - len(rows) - len(spare)]
    return rows, spare


def _rehomed(
    fact: Fact, rows: Sequence[DataRow], spare: list[DataRow], rng: random.Random
) -> list[DataRow]:
    """A spare row's own header is not shown, which would give it away. So it joins another."""
    schema = fact.schema
    lookups = [each for each in schema.lookups if each.table == fact.header]
    names = {name for each in lookups for name in (*each.on, *each.copies)}
    names.update(name for each in schema.summaries if each.table == fact.header for name in each.by)
    names.update([each.column for each in schema.dependencies if names.issuperset(each.on)])
    if not names:
        return spare
    is_shared = [name in names or name == schema.date for name in schema.names]
    moved = [
        tuple(b if shared else a for a, b, shared in zip(row, host, is_shared, strict=True))
        for row, host in zip(spare, rng.choices(rows, k=len(spare)), strict=True)
    ]
    key = schema.key or schema.names
    taken = set(_keys(schema.names, rows, key))
    by_key = dict(zip(_keys(schema.names, moved, key), moved, strict=True))
    return [row for values, row in by_key.items() if values not in taken]


def _window(fact: Fact, rows: int, rng: random.Random) -> list[Sequence[DataRow]]:
    """Groups that follow each other in time."""
    groups, schema = fact.groups, fact.schema
    if schema.date is None:
        return list(groups)
    at, start = schema.names.index(schema.date), rng.randrange(len(groups))
    window, days = list[Sequence[DataRow]](), set[str]()
    for number in (*range(start, len(groups)), *reversed(range(start))):
        days.add(str(groups[number][0][at])[:10])
        if rows <= 0 and len(days) > _DAYS:
            break
        window.append(groups[number])
        rows -= len(groups[number])
    return window


def _tables(fact: Fact, rows: Sequence[DataRow], spare: Sequence[DataRow]) -> tuple[DataTable, ...]:
    schema = fact.schema
    summaries = {each.table: each for each in schema.summaries}
    shown = {schema.table: (schema.names, [*rows, *spare])}
    tables = []
    for table in fact.tables:
        links = [each for each in fact.links if each.parent == table.name]
        # A header with no rows of its own would look as if they were lost.
        is_header = table.name == fact.header and len(rows) < fact.size
        if table.name in summaries:
            table = _totalled(fact, table, summaries[table.name], rows)
        elif is_header or len(table.rows) > _MOST_WHOLE:
            places = set[int]()
            for link in links:
                names, child = (schema.names, rows) if is_header else shown[link.table]
                used = set(_keys(names, child, link.columns))
                theirs = _keys(table.column_names, table.rows, link.parent_columns)
                places.update(at for at, key in enumerate(theirs) if key in used)
            table = replace(table, rows=[table.rows[at] for at in sorted(places)])
        shown[table.name] = table.column_names, list(table.rows)
        indexes = tuple(dict.fromkeys(each.parent_columns for each in links))
        tables.append(replace(table, indexes=indexes))
    return tuple(tables)


def _keys(names: Sequence[str], rows: Iterable[DataRow], key: Iterable[str]) -> list[DataRow]:
    places = list(map(names.index, key))
    return [tuple([row[at] for at in places]) for row in rows]


def _totalled(fact: Fact, table: DataTable, summary: Summary, rows: Sequence[DataRow]) -> DataTable:
    """The user's totals for the groups that these rows are in, taken again where one is cut."""
    schema, names = fact.schema, table.column_names
    groups: dict[DataRow, list[DataRow]] = {}
    for key, row in zip(_keys(schema.names, rows, summary.by), rows, strict=True):
        groups.setdefault(key, []).append(row)
    kept, is_changed = [], False
    for key, row in zip(_keys(names, table.rows, summary.by.values()), table.rows, strict=True):
        if key in groups:
            cells, totals = (
                dict(zip(names, row, strict=True)),
                _totals(schema, summary, groups[key]),
            )
            is_changed |= any(
                abs(total - float(cells[n] or 0)) > 1e-7 for n, total in totals.items()
            )
            kept.append(cells | totals)
    types = {
        theirs: schema.fields[schema.names.index(k)].type for k, theirs in summary.sums.items()
    }
    # Its other figures, such as a total with tax, would no longer fit.
    used = used_columns(schema, fact.links, table.name)
    columns = tuple(
        each._replace(type=types.get(each.name, each.type))
        for each in table.columns
        if each.name in used or each.type == "TEXT" or not is_changed
    )
    cut: list[tuple[Value, ...]] = [tuple([row[each.name] for each in columns]) for row in kept]
    return DataTable(table.name, columns, cut)


def _totals(schema: Schema, summary: Summary, rows: Sequence[DataRow]) -> dict[str, float]:
    totals: dict[str, float] = {summary.count: len(rows)} if summary.count else {}
    for ours, theirs in summary.sums.items():
        at = schema.names.index(ours)
        field = schema.fields[at]
        units = sum(round(float(row[at] or 0) * 10**field.decimals) for row in rows)
        totals[theirs] = units / 10**field.decimals if field.type == "REAL" else units
    return totals
