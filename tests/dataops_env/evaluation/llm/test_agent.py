import json
import time

import pytest

from dataops_env.catalog import build_catalog
from tests.support.chat_endpoint import Answer, ChatEndpoint, calls, fails, in_turn, says
from tests.support.commands import dataops, log_lines
from tests.support.servers import free_port

KEY = "sk-a-secret-key"
EPISODE = build_catalog().reset(task_id="task_1", seed=0, reward_mode="outcome")
SUBMIT = EPISODE.solution()[-1]
RIGHT = calls(("submit_root_cause", {"node": SUBMIT["node"]}))
LOOK = ("inspect_node", {"node": "A_source"})


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Plays task_1 against a script. Gives the result, the last log line and the requests."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def play(script, flags=""):
        with ChatEndpoint(script) as endpoint:
            run = dataops(
                f"eval --agent llm --model tiny --task task_1 --episodes 1 --json {flags}",
                *("--base-url", endpoint.url, "--log", tmp_path / "log"),
            )
        return run.results[0], log_lines(tmp_path / "log")[-1], endpoint.requests

    return play


def test_it_sends_the_text_and_the_tasks_own_tools(play):
    result, line, (first, second) = play(in_turn(calls(LOOK), RIGHT))
    assert result["outcome_mean"] == 1
    assert set(first) == {"model", "messages", "tools"}
    assert first["messages"][1] == {
        "role": "user",
        "content": EPISODE.opening().observation["text"],
    }
    tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in first["tools"]}
    assert tools == {name: action.parameters() for name, action in EPISODE.setup.actions.items()}
    answer = {"role": "tool", "tool_call_id": "id-0", "content": line["texts"][1]}
    assert second["messages"][-1] == answer
    assert (line["input_tokens"], line["output_tokens"]) == (200, 20)


def test_sampling_settings_are_sent(play):
    _, _, (request,) = play(
        in_turn(RIGHT), """--temperature 0 --max-tokens 50 --extra-body '{"top_p": 0.5}'"""
    )
    assert (request["temperature"], request["max_completion_tokens"], request["top_p"]) == (
        0,
        50,
        0.5,
    )


@pytest.mark.parametrize(
    "hiccup",
    [fails(429), fails(500), fails(503), Answer({"choices": []}), Answer(b"<html>"), Answer(b"")],
)
def test_a_hiccup_is_retried_and_costs_no_action(play, hiccup):
    result, line, requests = play(in_turn(hiccup, hiccup, RIGHT))
    assert (result["outcome_mean"], len(line["actions"]), len(requests)) == (1, 1, 3)


def test_a_timeout_is_retried(play):
    pauses = [3]

    def script(request):
        time.sleep(pauses.pop() if pauses else 0)
        return RIGHT

    result, _, requests = play(script, "--timeout 1")
    assert result["outcome_mean"] == 1
    assert len(requests) >= 2


@pytest.mark.parametrize("failure", [fails(429), fails(500), fails(401, KEY), Answer({})])
def test_a_lasting_failure_is_an_error_and_not_a_zero(play, failure):
    result, line, _ = play(in_turn(RIGHT, failure), "--episodes 2 --retries 1")
    assert (result["episodes"], result["errors"], result["outcome_mean"]) == (2, 1, 1)
    assert line["grade"] is None
    assert "endpoint" in line["error"]
    assert KEY not in json.dumps(line)


def test_an_absent_endpoint_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    place = f"127.0.0.1:{free_port()}"
    run = dataops(f"eval --model m --task task_1 --retries 0 --base-url http://{place}/v1")
    assert run.code == 1
    assert f"10 x EndpointError: No answer from {place}" in run.err


@pytest.mark.parametrize(
    "reply", [says(""), says(None), says("Hmm."), calls(("inspect_node", "{"))]
)
def test_unreadable_replies_run_out_the_budget(play, reply):
    result, line, requests = play(in_turn(reply))
    assert (result["errors"], result["outcome_mean"], len(requests)) == (0, 0, 20)
    assert all(text.startswith("Invalid action") for text in line["texts"][1:])
    for message in requests[-1]["messages"]:
        arguments = [call["function"]["arguments"] for call in message.get("tool_calls", [])]
        assert message["content"] or all(map(json.loads, arguments))


def test_prose_around_json(play):
    words = f"I think {{this}} is it:\n```json\n{json.dumps(SUBMIT)}\n```\nGood luck!"
    result, line, _ = play(in_turn(says(words)))
    assert (result["outcome_mean"], line["replies"]) == (1, [words])


def test_several_calls_at_once_are_each_played_and_answered(play):
    three = calls(LOOK, ("fly", {}), ("check_schema", {"node": "output"}))
    _, line, (_, second) = play(in_turn(three, RIGHT))
    assert len(line["actions"]) == 4
    answers = [(message["tool_call_id"], message["content"]) for message in second["messages"][3:]]
    assert answers == list(zip(["id-0", "id-1", "id-2"], line["texts"][1:4], strict=True))


def test_calls_after_the_end_are_not_played(play):
    _, line, _ = play(in_turn(calls(("submit_root_cause", {"node": "output"}), LOOK)))
    assert len(line["actions"]) == len(line["replies"]) == 1


def test_a_server_without_tools_is_asked_for_json_from_then_on(play, caplog):
    def script(request):
        if "tools" in request:
            return fails(400, '"auto" tool choice requires --enable-auto-tool-choice')
        return says(json.dumps(SUBMIT))

    result, _, requests = play(script, "--episodes 3")
    assert result["errors"] == 0
    assert ["tools" in request for request in requests] == [True, False, False, False]
    assert caplog.text.count("without tools") == 1


def test_a_call_that_the_server_cannot_parse_is_an_invalid_action(play):
    broken = fails(400, "Failed to call a function. tool_use_failed")
    result, line, requests = play(in_turn(broken, RIGHT))
    assert (result["outcome_mean"], line["actions"]) == (1, [{}, SUBMIT])
    assert all("tools" in request for request in requests)


def test_no_tools_sends_none(play):
    _, _, (request,) = play(in_turn(says(json.dumps(SUBMIT))), "--no-tools")
    assert "tools" not in request
    assert "JSON" in request["messages"][0]["content"]


@pytest.mark.parametrize(
    "refusal",
    [
        fails(400, "maximum context length is 8192"),
        fails(200, "maximum context length is 8192"),
        fails(400, "The prompt (length 5000) is longer than the maximum model length of 4096"),
        fails(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)"),
        fails(400, "Input is too long for requested model."),
        fails(422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
    ],
)
def test_a_full_context_loses_its_oldest_turns_and_keeps_the_brief(play, refusal):
    def script(request):
        too_long = len(request["messages"]) > 10
        return refusal if too_long else calls(LOOK)

    result, line, requests = play(script)
    assert (result["errors"], len(line["actions"])) == (0, 20)
    assert requests[-1]["messages"][1]["content"] == line["texts"][0]


def test_a_brief_too_long_for_the_model_is_an_error(play):
    result, line, _ = play(in_turn(fails(400, "exceeds the available context size")))
    assert result["errors"] == 1
    assert "context size" in line["error"]


def test_a_log_never_mixes_models_or_their_settings(play):
    asked = [
        len(play(in_turn(RIGHT), flags)[2]) for flags in ("", "--model b", "--temperature 1", "")
    ]
    assert asked == [1, 1, 1, 0]
