from concurrent.futures import ThreadPoolExecutor

import pytest

from dataops_core.episode import Step
from tests.support.episodes import CATALOG, recorded
from tests.support.wire import FIX_EMAIL, SUBMIT, call, rest

BASES = ["", "/data_cleaning", "/pipeline_debug"]
FAMILIES = [family for spec in CATALOG.specs.values() for family in spec.families]


@pytest.mark.parametrize(
    "task_id", ["medium_missing_and_typos", "task_3", "clean_small", "pipeline_small"]
)
def test_an_episode_by_session_id_is_the_same_as_in_process(server, task_id):
    opening, steps = recorded("solver", task_id=task_id, seed=5)
    with rest(server) as client:
        answer = client.post("/reset", json={"task_id": task_id, "seed": 5}).json()
        session_id = answer.pop("session_id")
        client.cookies.clear()
        assert answer == opening
        for action, expected in steps:
            body = {"action": action, "session_id": session_id}
            assert client.post("/step", json=body).json() == expected
        state = client.get("/state", params={"session_id": session_id}).json()
    assert (state["step_count"], state["done"]) == (len(steps), True)


def test_cookies_keep_callers_and_prefixes_apart(server):
    with rest(server) as first, rest(server) as second:
        first.post("/data_cleaning/reset")
        first.post("/pipeline_debug/reset")
        second.post("/reset", params={"task_id": "hard_full_pipeline"})
        assert first.post("/data_cleaning/step", json={"action": FIX_EMAIL}).json()["reward"] == 0.1
        assert first.get("/state").json()["task_id"] == "task_1"
        state = second.get("/state").json()
    assert (state["task_id"], state["step_count"]) == ("hard_full_pipeline", 0)


def test_two_bare_calls_work_on_loopback(server):
    call(server, "POST", "/reset")
    assert call(server, "POST", "/step", json={"action": FIX_EMAIL}).json()["reward"] == 0.1


@pytest.mark.parametrize(
    "headers", [{"X-Forwarded-For": "127.0.0.1"}, {"Via": "1.1 proxy"}, {"Host": "dataops.example"}]
)
def test_a_proxied_caller_neither_gets_nor_replaces_the_local_episode(server, headers):
    call(server, "POST", "/reset", json={"episode_id": "mine"})
    call(server, "POST", "/reset", json={"episode_id": "theirs"}, headers=headers)
    refused = call(server, "POST", "/step", json={"action": SUBMIT}, headers=headers)
    assert refused.status_code == 400
    assert "session_id" in refused.json()["detail"]
    assert call(server, "GET", "/state").json()["episode_id"] == "mine"


def test_a_wrong_session_id_never_falls_back_on_another_episode(server):
    with rest(server) as client:
        client.post("/reset")
        assert client.post("/step", json={"action": SUBMIT, "session_id": "x"}).status_code == 404
        assert client.get("/state").json()["step_count"] == 0


def test_a_reset_with_a_session_id_replaces_that_episode_unless_it_fails(server):
    session_id = call(server, "POST", "/reset").json()["session_id"]
    query = {"session_id": session_id}
    call(server, "POST", "/step", params=query, json={"action": FIX_EMAIL})
    failed = call(
        server, "POST", "/reset", params=query, json={"task_id": "clean_small", "domain": "x"}
    )
    assert failed.status_code == 422
    assert call(server, "GET", "/state", params=query).json()["issues_fixed"] == 1
    again = call(server, "POST", "/reset", json={"task_id": "task_2", **query})
    assert again.json()["session_id"] == session_id
    assert call(server, "GET", "/state", params=query).json()["task_id"] == "task_2"
    assert call(server, "GET", "/state").json()["task_id"] == "task_2"
    assert call(server, "GET", "/data_cleaning/state", params=query).status_code == 409


def test_a_caller_cannot_choose_its_session_id(server):
    given = call(server, "POST", "/reset", json={"session_id": "1"}).json()["session_id"]
    assert len(given) >= 32


def test_steps_sent_at_once_each_count_once(server):
    session_id = call(server, "POST", "/reset", json={"task_id": "clean_small"}).json()[
        "session_id"
    ]
    body = {"action": {"action_type": "view_rows"}, "session_id": session_id}
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda _: call(server, "POST", "/step", json=body).json(), range(16))
    assert sorted(each["observation"]["actions_taken"] for each in answers) == list(range(1, 17))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/step", b"[]"),
        ("/step", b"\xff\xfe"),
        ("/step", b'{"action_type":"submit"}'),
        ("/step", b'{"action":{"action_type":"\\ud800"}}'),
        ("/step", b'{"action":{"record_id":NaN}}'),
        ("/step", b'{"action":{"a":' + b"[" * 600 + b"]" * 600 + b"}}"),
        ("/step", b'{"action":{},"session_id":7}'),
        ("/step", b'{"action":{},"sessionId":"x"}'),
        ("/step", b'{"action":{"sql":"' + b"x" * 200_000 + b'"}}'),
        ("/step", b'{"action":{"a":["' + b"x" * 700_000 + b'"]}}'),
        ("/step", b'{"action":{"new_value":"' + b"x" * 5_000_000 + b'"}}'),
        ("/reset", b"[" * 2000),
        ("/reset", b'{"seed":' + b"9" * 5000 + b"}"),
        ("/reset", b'{"seed":-1}'),
        ("/reset?seed=1", b""),
        ("/reset?task_id=task_1", b'{"task_id":"task_2"}'),
        ("/data_cleaning/task", b'{"split":"test","index":1000000}'),
        ("/data_cleaning/num_tasks", b'{"split":"dev"}'),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_request_gets_a_short_4xx_and_the_episode_goes_on(server, path, body):
    with rest(server) as client:
        client.post("/reset")
        refused = client.post(path, content=body)
        assert 400 <= refused.status_code < 500
        assert len(refused.json()["detail"]) < 500
        answer = client.post("/step", json={"action": FIX_EMAIL}).json()
    assert (answer["reward"], answer["observation"]["actions_taken"]) == (0.1, 1)


@pytest.mark.parametrize("base", BASES)
def test_the_examples_in_the_docs_work(server, base):
    with rest(server) as client:
        assert client.get(f"{base}/docs").status_code == 200
        paths = client.get(f"{base}/openapi.json").json()["paths"]

        def examples(path):
            content = paths[path]["post"].get("requestBody", {}).get("content", {})
            named = content.get("application/json", {}).get("examples", {})
            return [example["value"] for example in named.values()]

        for path in paths:
            for body in examples(path) if "post" in paths[path] else []:
                if path == "/step":
                    family = next(f for f in FAMILIES if body["action"] in f.examples.values())
                    client.post(f"{base}/reset", json={"task_id": family.tasks[0].id})
                answer = client.post(base + path, json=body)
                assert answer.status_code == 200
                if path == "/step":
                    assert not Step(**answer.json()).was_invalid
                    assert answer.json()["reward"] > 0 or not family.tasks[0].starter
        assert examples("/reset") and examples("/step")


def test_tasks_grader_and_baseline(server):
    with rest(server) as client:
        tasks = client.get("/tasks").json()
        grader = client.get("/grader").json()
        scores = client.post("/baseline").json()["baseline_scores"]
    starters = ["easy_format_standardization", "medium_missing_and_typos", "hard_full_pipeline"]
    assert [task["id"] for task in tasks["tasks"][:3]] == starters
    assert "fix_field" in tasks["action_schema"]["properties"]["action_type"]["enum"]
    assert grader["weights"]["hard"]["duplicate_accuracy"] == 0.25
    assert {"description", "scoring", "pipeline_debug"} <= grader.keys()
    assert [each["task_id"] for each in scores] == [*starters, "task_1", "task_2", "task_3"]


@pytest.mark.parametrize(
    "base", ["/data_cleaning", "/pipeline_debug", "/pipeline_debug/pipeline_debug"]
)
def test_every_item_of_the_task_api_is_a_reset(server, base):
    with rest(server) as client:
        splits = [split["name"] for split in client.get(f"{base}/splits").json()]
        assert splits == ["train", "test", "transfer"]
        for split in splits:
            listed = client.post(f"{base}/tasks", json={"split": split}).json()["tasks"]
            count = client.post(f"{base}/num_tasks", json={"split": split}).json()["num_tasks"]
            assert count == len(listed)
            some = client.post(f"{base}/task_range", json={"split": split, "start": 1, "stop": 3})
            assert some.json()["tasks"] == listed[1:3]
            item = client.post(f"{base}/task", json={"split": split, "index": 1}).json()["task"]
            assert (
                client.post("/reset", json=item).json()["observation"]["task_id"] == item["task_id"]
            )


def test_mcp_plays_an_episode_with_tools(server):
    def rpc(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return call(server, "POST", "/pipeline_debug/mcp", json=body).json()

    assert "inspect_node" in [tool["name"] for tool in rpc("tools/list")["result"]["tools"]]
    session = {"session_id": rpc("openenv/session/create")["result"]["session_id"]}
    assert rpc("tools/call", name="inspect_node", **session)["result"]["isError"]
    done = rpc("tools/call", name="submit_root_cause", arguments={"node": "A_source"}, **session)
    assert done["result"]["structuredContent"]["reward"] == 1
    assert rpc("openenv/session/close", **session)["result"]["closed"]
    assert rpc("tools/call", name="inspect_node", **session)["error"]["code"] == -32602
    assert rpc("nope")["error"]["code"] == -32601
