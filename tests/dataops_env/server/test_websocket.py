import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosedOK

from tests.support.episodes import CATALOG
from tests.support.wire import FIX_EMAIL, SUBMIT, call, open_socket


def step_frame(value):
    return '{"type":"step","data":{"action_type":"fix_field","new_value":' + value + "}}"


BAD_FRAMES = {
    "array": "[]",
    "null": "null",
    "empty": "",
    "prose": "fix the email, please",
    "binary": b'{"type":"state"}',
    "deep": "[" * 2000 + "]" * 2000,
    "long integer": step_frame("9" * 5000),
    "lone surrogate": step_frame('"\\ud800"'),
    "NaN": step_frame("NaN"),
    "huge value": step_frame('"' + "x" * 5_000_000 + '"'),
    "huge type": json.dumps({"type": "x" * 5_000_000}),
    "no type": "{}",
    "type is a list": '{"type":["step"]}',
    "step without data": '{"type":"step"}',
    "step with a string": '{"type":"step","data":"submit"}',
    "reset with a list": '{"type":"reset","data":[]}',
    "seed is text": '{"type":"reset","data":{"seed":"abc"}}',
    "misspelt argument": '{"type":"reset","data":{"sead":1}}',
    "argument outside data": '{"type":"reset","task_id":"task_1"}',
    "unknown task": '{"type":"reset","data":{"task_id":"nope"}}',
    "unknown domain": '{"type":"reset","data":{"task_id":"clean_small","domain":"nope"}}',
}


@pytest.mark.parametrize("name", BAD_FRAMES)
def test_a_bad_frame_gets_a_short_error_and_the_episode_goes_on(server, name):
    with open_socket(server.ws_url) as socket:
        socket.data("reset")
        socket.data("step", FIX_EMAIL)
        answer = socket.raw(BAD_FRAMES[name])
        assert answer["type"] == "error"
        assert answer["data"]["code"] != "EXECUTION_ERROR"
        assert len(answer["data"]["message"]) < 500
        observation = socket.data("step", SUBMIT)["observation"]
        assert (observation["actions_taken"], observation["issues_fixed"]) == (2, 1)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def actions_of(task):
    names = sorted({each.name for action in task.actions for each in action.arguments})
    plausible = values | st.integers(-1, 6) | st.sampled_from(["email", "output", "SELECT 1", "id"])
    kinds = st.sampled_from([action.name for action in task.actions])
    return st.fixed_dictionaries(
        {"action_type": kinds | values}, optional=dict.fromkeys(names, plausible)
    )


@pytest.mark.parametrize(
    "task_id", ["hard_full_pipeline", "task_2", "clean_small", "pipeline_repair"]
)
def test_whatever_is_sent_the_episode_is_that_of_the_answered_actions(server, task_id):
    other = st.fixed_dictionaries({"type": st.sampled_from(["step", "state", "x"]), "data": values})
    steps = st.fixed_dictionaries(
        {"type": st.just("step"), "data": actions_of(CATALOG.task(task_id))}
    )
    frames = (steps | other | values).map(json.dumps) | st.text() | st.binary()

    @settings(max_examples=30)
    @given(st.lists(frames, min_size=4, max_size=12))
    def check(sent):
        twin = CATALOG.reset(task_id=task_id, seed=3, episode_id="e")
        socket.data("reset", {"task_id": task_id, "seed": 3, "episode_id": "e"})
        for frame in sent:
            answer = socket.raw(frame)
            if answer["type"] == "observation":
                twin.step(json.loads(frame)["data"])
            elif answer["type"] == "error":
                assert answer["data"]["code"] != "EXECUTION_ERROR"
                assert len(answer["data"]["message"]) < 500
        assert socket.data("state") == twin.state()

    with open_socket(server.ws_url) as socket:
        check()


def test_a_step_before_any_reset_says_what_to_do(server):
    with open_socket(server.ws_url) as socket:
        assert "reset first" in socket.error("step", SUBMIT)["message"]
        assert socket.data("state")["task_id"] is None


@pytest.mark.parametrize(
    ("kind", "method"), [("tasks", "GET"), ("grader", "GET"), ("baseline", "POST")]
)
def test_other_messages_give_the_rest_answer(server, kind, method):
    with open_socket(server.ws_url) as socket:
        assert socket.ask(kind) == {"type": kind, "data": call(server, method, f"/{kind}").json()}


def test_a_prefix_serves_its_environment_alone(server):
    with open_socket(server.ws_url.replace("/ws", "/pipeline_debug/ws")) as socket:
        assert socket.data("reset")["observation"]["task_id"] == "task_1"
        assert "task_1" in socket.error("reset", {"task_id": "hard_full_pipeline"})["message"]


def test_close_ends_the_connection(server):
    with open_socket(server.ws_url) as socket, pytest.raises(ConnectionClosedOK):
        socket.ask("close")


def test_a_drawn_seed_is_told_only_at_the_end_and_replays(server):
    with open_socket(server.ws_url) as socket:
        opening = socket.data("reset", {"task_id": "clean_small"})
        state = socket.data("state")
        seed = socket.data("step", SUBMIT)["observation"]["grade"]["seed"]
        assert str(seed) not in json.dumps([opening, state])
        assert socket.data("reset", {"task_id": "clean_small", "seed": seed}) == opening
