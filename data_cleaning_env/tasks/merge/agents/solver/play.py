"""Reads the tables, merges them and writes the result."""

from collections.abc import Sequence
from typing import NamedTuple

from data_cleaning_env.agents.datasets import read_table
from data_cleaning_env.play.actions import run_sql, submit
from data_cleaning_env.play.datasets.statements import rewrite
from data_cleaning_env.records.dataset import DataRow, DataTable, Value
from data_cleaning_env.tasks.merge.agents.job import Job, read_job
from data_cleaning_env.tasks.merge.agents.solver.linking import GAP, group, link
from data_cleaning_env.tasks.merge.agents.solver.source import Lead, SourceReader
from data_cleaning_env.tasks.merge.evidence import FAR, Record
from dataops_core.agent import Script
from dataops_core.schemas import Json


class _Row(NamedTuple):
    source: str
    cells: DataRow
    day: str
    record: Record
    category: Value
    # Its thing's place in the lead.
    target: int | None


def solver(observation: Json) -> Script:
    job = read_job(observation)
    master = yield from read_table(job.master)
    sources = []
    for listing in job.sources:
        sources.append((yield from read_table(listing)))
    for statement in _statements(job, master, sources):
        yield run_sql(statement)
    yield submit()


def _statements(job: Job, master: DataTable, sources: Sequence[DataTable]) -> list[str]:
    lead = Lead(master)
    rows = [row for table in sources for row in _read(table, lead)]
    # By place in the master, where new things follow the lead's.
    things: dict[int, list[_Row]] = {place: [] for place in range(len(master.rows))}
    for row in rows:
        if row.target is not None:
            things[row.target].append(row)
    new = [row for row in rows if row.target is None]
    for row, first in zip(new, group([row.record for row in new], lead), strict=True):
        things.setdefault(len(master.rows) + first, []).append(row)

    merged = [_merged(job, master, lead, place, listed) for place, listed in things.items()]
    ids = {
        (row.source, row.cells[0]): home[0]
        for home, listed in zip(merged, things.values(), strict=True)
        for row in listed
    }
    statements = rewrite(master, merged)
    for table in sources:
        statements += rewrite(table, [(*row[:-1], ids[table.name, row[0]]) for row in table.rows])
    return statements


def _read(table: DataTable, lead: Lead) -> list[_Row]:
    reader = SourceReader(table, lead)
    records, links = link(reader, lead)
    categories = reader.categories(links)
    return [
        _Row(table.name, row, reader.day(row), records[at], categories[at], links.get(at))
        for at, row in enumerate(table.rows)
    ]


def _merged(job: Job, master: DataTable, lead: Lead, place: int, rows: list[_Row]) -> DataRow:
    # Oldest first, so that a source's newest figure replaces its others.
    rows = sorted(rows, key=lambda row: row.day)
    if place < len(master.rows):
        (key, name, category, *_), known = master.rows[place], lead.records[place].figures
    else:
        key, name, category = place + 1, max((str(row.cells[1]) for row in rows), key=len), None
        known = (None,) * len(lead.columns)
    figures = []
    for at, (column, precision) in enumerate(zip(lead.columns, lead.precisions, strict=True)):
        offers = {
            source: reading.value
            for source, reading in [
                (job.lead, known[at]),
                *((row.source, row.record.figures[at]) for row in rows),
            ]
            if reading and precision.cost(reading, known[at], GAP) != FAR
        }
        figures.append(next((offers[e] for e in job.precedence[column.name] if e in offers), None))
    category = category or next((row.category for row in rows if row.category), None)
    return (key, name, category, *figures)
