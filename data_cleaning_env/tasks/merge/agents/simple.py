"""Agents that link rows and learn nothing of a source's habits."""

from rapidfuzz import fuzz, process, utils

from data_cleaning_env.agents.datasets import read_table
from data_cleaning_env.play.actions import run_sql, submit
from data_cleaning_env.play.datasets.statements import rewrite
from data_cleaning_env.tasks.merge.agents.job import read_job
from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.schemas import Json


def random_links(observation: Json) -> Script:
    """Its choices follow from the first observation, so an episode replays."""
    job, rng = read_job(observation), seeding.stream("random agent", observation["text"])
    for source in job.sources:
        link = f"id * {rng.randrange(1, 10**6)} % {job.master['rows']} + 1"
        yield run_sql(f"UPDATE {source['name']} SET master_id = {link}")
    yield submit()


def nearest_name(observation: Json) -> Script:
    """Links each row to the master's most similar name, and fills nothing."""
    job = read_job(observation)
    master = yield from read_table(job.master)
    names = {row[0]: _sorted_words(str(row[1])) for row in master.rows}
    for listing in job.sources:
        source = yield from read_table(listing)
        rows = [
            (*row[:-1], process.extract(_sorted_words(str(row[1])), names, scorer=fuzz.ratio)[0][2])
            for row in source.rows
        ]
        for statement in rewrite(source, rows):
            yield run_sql(statement)
    yield submit()


def _sorted_words(name: str) -> str:
    return " ".join(sorted(utils.default_process(name).split()))
