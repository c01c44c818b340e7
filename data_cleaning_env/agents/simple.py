"""The two floors: an agent that does nothing, and one that edits at random."""

from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.schemas import Json

SUBMIT = {"action_type": "submit"}


def fix_field(record_id: int, field_name: str, new_value: str) -> Json:
    return {
        "action_type": "fix_field",
        "record_id": record_id,
        "field_name": field_name,
        "new_value": new_value,
    }


def delete_record(record_id: int) -> Json:
    return {"action_type": "delete_record", "record_id": record_id}


def mark_duplicate(record_id: int, duplicate_of: int) -> Json:
    return {"action_type": "mark_duplicate", "record_id": record_id, "duplicate_of": duplicate_of}


def noop(observation: Json) -> Script:
    yield dict(SUBMIT)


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
            dict(SUBMIT),
        )
        observation = yield rng.choices(actions, weights=(15, 2, 2, 1))[0]
    yield dict(SUBMIT)
