"""A dimension's sync has stopped, so it holds the values of weeks ago."""

from datetime import date, timedelta
from random import Random

from pipeline_debug_env.dag.pipeline import Table, Value
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    age = timedelta(days=rng.randint(20, 60))
    everywhere = range(len(table.rows))
    table = rewritten(table, field, everywhere, lambda day: str(date.fromisoformat(day) - age))
    for rate in source.with_role("measure"):
        # Rates have changed since: any that is valid will do for an old one.
        at = table.columns.index(rate.name)
        rates = [row[at] for row in table.rows if row[at] is not None]
        table = _drawn_from(rates, table, rate, rng)
    added_since = rng.choice(table.rows)[0]
    return Table(table.columns, [row for row in table.rows if row[0] != added_since])


def _drawn_from(values: list[Value], table: Table, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng), lambda value: rng.choice(values))


FAULT = SourceFault(
    summary="has not been synced for weeks: it lacks a new entry and holds old values",
    evidence="The source's latest sync date is not the one that its contract promises.",
    targets=lambda source: source.with_role("synced"),
    corrupt=_spoil,
    weight=3,
)
