"""Each task is played once here for all transports, since a reset of some takes seconds."""

from functools import cache

import jsonschema
import pytest

from dataops_core.memory import reports_memory
from tests.support.episodes import CATALOG, recorded
from tests.support.wire import SUBMIT, call, open_socket, rest


@cache
def validator(server, base, part):
    schema = call(server, "GET", f"{base}/schema").json()[part]
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


@pytest.mark.parametrize("task", CATALOG.tasks, ids=lambda task: task.id)
def test_an_episode_is_the_same_as_in_process_and_matches_the_schemas(server, task):
    reset = {"task_id": task.id, "seed": 11}
    with open_socket(server.ws_url) as socket, rest(server) as client:
        # It stays open, so that the later episodes share its instance.
        first = client.post("/reset", json=reset).json()
        has_random = "random" in CATALOG.family_of(task).agent_names
        for agent in ("random" if has_random else "noop", "oracle"):
            opening, steps = recorded(agent, **reset)
            assert socket.data("reset", reset) == opening
            for action, answer in steps:
                assert socket.data("step", action) == answer
            after = socket.data("step", SUBMIT)
            assert (after["done"], after["reward"]) == (True, 0)
            assert socket.data("state")["step_count"] == len(steps)
        last = client.post("/step", json={"action": action}).json()
        state = client.get("/state").json()
    # Otherwise its worker would walk all of its objects after each statement.
    assert task.starter or reports_memory(CATALOG.reset(**reset))
    for base in ("", f"/{task.environment}"):
        validator(server, base, "action").validate(action)
        validator(server, base, "state").validate(state)
        observations = validator(server, base, "observation")
        for answer in (first, last):
            observations.validate(answer["observation"])
            assert answer["observation"].keys() <= observations.schema["properties"].keys()
