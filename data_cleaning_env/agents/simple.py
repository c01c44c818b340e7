"""The two floors: an agent that does nothing, and one that edits at random."""

from data_cleaning_env.play.actions import delete_record, fix_field, mark_duplicate, submit
from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.schemas import Json


def noop(observation: Json) -> Script:
    yield submit()


def random_edits(observation: Json) -> Script:
    """Its choices follow from the first observation, so an episode replays."""
    rng = seeding.stream("random agent", observation["text"])
    while len(records := observation["records"]) > 1:
        record, other = rng.sample(records, 2)
        column = rng.choice(observation["columns"])
        actions = (
            fix_field(record["id"], column, other[column]),
            mark_duplicate(record["id"], other["id"]),
            delete_record(record["id"]),
            submit(),
        )
        observation = yield rng.choices(actions, weights=(15, 2, 2, 1))[0]
    yield submit()
