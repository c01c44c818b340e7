"""What the data sets have in common: feeds, voided rows and dated reference tables."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from data_cleaning_env.records.dataset import Column, DataRow, DataTable
from data_cleaning_env.tasks.reconcile.model import CleanData, Lookup, Schema, Summary

Record = dict[str, Any]

VALID = ("valid_from", "valid_to")
# For each true row, so many more are drawn that stand for voided ones.
_SPARE_SHARE = 0.06


def with_spare(rows: int) -> int:
    return round(rows * (1 + _SPARE_SHARE))


def same(names: str) -> dict[str, str]:
    """Columns that have the same names in both tables."""
    return {name: name for name in names.split()}


def summary(table: str, by: str, count: str, sums: str, description: str) -> Summary:
    totals = {name: f"total_{name}" for name in sums.split()}
    return Summary(table, same(by), totals, count, description)


def days_after(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def whole_groups(groups: Iterable[list[Record]], rows: int, rng: random.Random) -> list[Record]:
    """So many records, in randomly chosen groups of which only the last is cut."""
    listed = list(groups)
    rng.shuffle(listed)
    return [record for group in listed for record in group][:rows]


def grouped(records: Iterable[Record], names: Iterable[str]) -> dict[DataRow, list[Record]]:
    groups, names = defaultdict(list), list(names)
    for record in records:
        groups[tuple([record[name] for name in names])].append(record)
    return groups


def assign_feeds(
    records: Sequence[Record], by: Sequence[str], names: Sequence[str], rng: random.Random
) -> None:
    """Shares the groups out among three or four feeds of about the same size."""
    sizes = dict.fromkeys(rng.sample(names, rng.randint(3, 4)), 0)
    for group in sorted(grouped(records, by).values(), key=len, reverse=True):
        feed = min(sizes, key=sizes.__getitem__)
        sizes[feed] += len(group)
        for record in group:
            record["feed"] = feed


def reference(schema: Schema, lookup: Lookup, records: Sequence[Record], text: str) -> DataTable:
    """The table that these records were looked up in. A dated entry holds until the next one."""
    types = {field.name: field.type for field in schema.fields}
    columns = [Column(name, types[name]) for name in (*lookup.on, *lookup.copies)]
    groups = {key: each for key, each in grouped(records, lookup.on).items() if None not in key}
    rows: list[DataRow] = []
    if lookup.valid and schema.date:
        columns += [Column(name, "TEXT") for name in lookup.valid]
        days = sorted(record[schema.date] for record in records)
        for key in sorted(groups):
            starts = _changes(groups[key], schema.date, lookup.copies)
            firsts = [days[0], *(day for day, _ in starts[1:])]
            lasts = [*(days_after(day, -1) for day in firsts[1:]), days[-1]]
            for (_, values), first, last in zip(starts, firsts, lasts, strict=True):
                rows.append((*key, *values, first, last))
    else:
        rows = [(*key, *(groups[key][0][name] for name in lookup.copies)) for key in sorted(groups)]
    return DataTable(lookup.table, tuple(columns), rows, False, text, None, (tuple(lookup.on),))


def _changes(
    records: Sequence[Record], day: str, names: Iterable[str]
) -> list[tuple[str, tuple[Any, ...]]]:
    ordered = sorted(records, key=lambda record: record[day])
    runs = groupby(ordered, lambda record: tuple(record[name] for name in names))
    return [(next(run)[day], values) for values, run in runs]


def clean_data(
    schema: Schema,
    records: Sequence[Record],
    descriptions: Mapping[str, str],
    purposes: Sequence[str],
    notes: tuple[str, ...],
    rng: random.Random,
) -> CleanData:
    """Sets the voided rows apart, and makes each lookup's table.

    Args:
        schema: The rules.
        records: As many as `with_spare` says.
        descriptions: By the lookups' tables.
        purposes: Openings of the brief, of which one is drawn.
        notes: For the brief.
        rng: The seed's.
    """
    names = schema.names
    rows = [tuple([record[name] for name in names]) for record in records]
    rng.shuffle(rows)
    size = round(len(rows) / (1 + _SPARE_SHARE))
    tables = (reference(schema, each, records, descriptions[each.table]) for each in schema.lookups)
    return CleanData(
        schema=schema,
        rows=rows[:size],
        spare=rows[size:],
        tables=tuple(tables),
        purpose=rng.choice(purposes),
        notes=notes,
    )
