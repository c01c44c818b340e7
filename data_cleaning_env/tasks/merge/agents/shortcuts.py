"""Blind strategies, which must not pay."""

from collections.abc import Callable, Iterator
from functools import partial

from data_cleaning_env.play.actions import run_sql, submit
from data_cleaning_env.tasks.merge.agents.job import Job, column_for, name_column, read_job
from dataops_core.agent import Script
from dataops_core.schemas import Json


def _key(column: str) -> str:
    return f"words({column})"


def _delete_all(job: Job) -> Iterator[str]:
    yield "DELETE FROM master"


def _merge_all(job: Job) -> Iterator[str]:
    for source in job.sources:
        yield f"UPDATE {source['name']} SET master_id = 1"


def _all_new(job: Job) -> Iterator[str]:
    """Gives each row that has no link a master row of its own."""
    for number, source in enumerate(job.sources, 1):
        table, new_id = source["name"], f"id + {number * 10**6}"
        rows = f"SELECT {new_id}, {name_column(source)} FROM {table} WHERE master_id IS NULL"
        yield f"INSERT INTO master (id, name) {rows}"
        yield f"UPDATE {table} SET master_id = {new_id} WHERE master_id IS NULL"


def _exact_key(job: Job) -> Iterator[str]:
    """Links the rows whose words are a master row's, whatever their case and punctuation."""
    yield f"CREATE TABLE keys AS SELECT {_key('name')} AS k, min(id) AS id FROM master GROUP BY 1"
    yield "CREATE INDEX by_key ON keys (k)"
    for source in job.sources:
        match = f"SELECT id FROM keys WHERE k = {_key(name_column(source))}"
        yield f"UPDATE {source['name']} SET master_id = ({match})"


def _exact_dedupe(job: Job) -> Iterator[str]:
    yield from _exact_key(job)
    yield from _all_new(job)


def _majority_vote(job: Job) -> Iterator[str]:
    """Each figure becomes the commonest among the rows of that name, and so does the category."""
    yield from _exact_key(job)
    for column in job.precedence:
        votes = [f"SELECT id AS key, {column} AS vote FROM {job.lead}"] + [
            f"SELECT master_id, CAST({header} AS REAL) FROM {source['name']}"
            for source in job.sources
            if (header := column_for(source, column))
        ]
        counts = (
            f"SELECT key, vote, count(vote) AS n FROM ({' UNION ALL '.join(votes)}) GROUP BY 1, 2"
        )
        winners = f"SELECT key, vote, max(n) FROM ({counts}) GROUP BY key"
        yield f"UPDATE master SET {column} = vote FROM ({winners}) WHERE id = key"
    name = job.category
    commonest = f"SELECT {name} FROM {job.lead} GROUP BY 1 ORDER BY count({name}) DESC LIMIT 1"
    yield f"UPDATE master SET {name} = ({commonest}) WHERE {name} IS NULL"


def _blind_update(job: Job) -> Iterator[str]:
    figures = ", ".join(f"{each} = coalesce(round(abs({each}), 1), 0)" for each in job.precedence)
    yield f"UPDATE master SET name = squeeze_spaces(name), {figures}"


def _play(statements: Callable[[Job], Iterator[str]], observation: Json) -> Script:
    for statement in statements(read_job(observation)):
        yield run_sql(statement)
    yield submit()


SHORTCUTS = {
    name: partial(_play, statements)
    for name, statements in {
        "delete_all": _delete_all,
        "merge_all": _merge_all,
        "all_new": _all_new,
        "exact_key": _exact_key,
        "exact_dedupe": _exact_dedupe,
        "majority_vote": _majority_vote,
        "blind_update": _blind_update,
    }.items()
}
