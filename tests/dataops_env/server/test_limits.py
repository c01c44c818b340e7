import contextlib
import json
import time

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.servers import running_server, wait_until
from tests.support.wire import FIX_EMAIL, RUNAWAY, SUBMIT, call, metric, open_socket, rest


@pytest.fixture(scope="module")
def small():
    flags = "--max-sessions 3 --max-frame-bytes 20000 --max-value-chars 100 --max-heavy-jobs 1"
    with running_server(
        "--no-web", *flags.split(), env={"DATAOPS_MAX_BODY_BYTES": "20KB"}
    ) as server:
        yield server


def test_abandoned_rest_episodes_give_way_to_agents_and_are_not_lost(small):
    ids = [call(small, "POST", "/reset").json()["session_id"] for _ in range(6)]
    call(small, "POST", "/step", json={"action": FIX_EMAIL, "session_id": ids[0]})
    with contextlib.ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(open_socket(small.ws_url)).data("reset")
        with open_socket(small.ws_url) as fourth:
            assert fourth.receive()["data"]["code"] == "CAPACITY_REACHED"
        assert call(small, "POST", "/reset").status_code == 429
    wait_until(lambda: metric(small, "dataops_sessions") == 0, "the sockets' sessions to end")
    answer = call(small, "POST", "/step", json={"action": SUBMIT, "session_id": ids[0]}).json()
    assert answer["observation"]["issues_fixed"] == 1


def test_a_long_value_is_refused_and_uses_no_budget(small):
    action = {**FIX_EMAIL, "new_value": "x" * 101}
    with open_socket(small.ws_url) as socket:
        socket.data("reset")
        assert "100 characters" in socket.error("step", action)["message"]
        assert socket.data("state")["step_count"] == 0
    with rest(small) as client:
        client.post("/reset")
        assert client.post("/step", json={"action": action}).status_code == 413


def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(small):
    assert call(small, "POST", "/reset", content=b" " * 20_001).status_code == 413
    assert call(small, "POST", "/reset", content=iter([b" " * 15_000] * 2)).status_code == 413
    assert call(small, "POST", "/reset", content=b" " * 20_000).status_code == 200


def test_a_frame_past_the_limit_closes_the_socket_as_too_big(small):
    with open_socket(small.ws_url) as socket, pytest.raises(ConnectionClosed) as closed:
        socket.raw(" " * 20_001)
    assert closed.value.rcvd.code == 1009


def test_heavy_jobs_past_the_limit_are_refused_while_quick_steps_go_on(small):
    with open_socket(small.ws_url) as busy, open_socket(small.ws_url) as other:
        other.data("reset", {"task_id": "clean_small"})
        reset = {"task_id": "clean_large", "rows": 100_000}
        busy.connection.send(json.dumps({"type": "reset", "data": reset}))
        wait_until(lambda: metric(small, "dataops_heavy_jobs") == 1, "the reset to start")
        assert other.error("step", RUNAWAY)["code"] == "CAPACITY_REACHED"
        assert other.data("step", {"action_type": "view_rows"})["observation"]["actions_taken"] == 1
        assert busy.receive()["type"] == "observation"


def test_an_episode_past_the_memory_limit_is_refused_and_the_old_one_stays():
    with running_server("--no-web", "--max-memory", "150KB") as server:
        with open_socket(server.ws_url) as socket:
            socket.data("reset")
            assert "memory" in socket.error("reset", {"task_id": "clean_large"})["message"]
            assert socket.data("step", FIX_EMAIL)["reward"] == 0.1
            large = {**FIX_EMAIL, "new_value": "x" * 70_000}
            for _ in range(3):  # an invalid action's value is not kept
                socket.data("step", {**large, "record_id": 99})
            socket.data("step", large)
            assert socket.error("step", large)["code"] == "CAPACITY_REACHED"
        wait_until(
            lambda: metric(server, "dataops_episode_memory_bytes") == 0, "memory to be freed"
        )


def test_idle_episodes_end_and_busy_ones_stay():
    with running_server("--no-web", "--idle-timeout", "3") as server:
        session_id = call(server, "POST", "/reset").json()["session_id"]
        with open_socket(server.ws_url) as idle, open_socket(server.ws_url) as busy:
            idle.data("reset")
            busy.data("reset", {"episode_id": "busy"})
            for _ in range(20):
                time.sleep(0.25)
                assert busy.data("state")["episode_id"] == "busy"
            with pytest.raises(ConnectionClosed, match="idle"):
                idle.receive()
        assert call(server, "GET", "/state", params={"session_id": session_id}).status_code == 404
        wait_until(lambda: metric(server, "dataops_sessions") == 0, "every session to end")


def test_metrics_count_steps_errors_and_outcomes(small):
    names = ["dataops_steps_total", "dataops_step_latency_seconds_count", "dataops_errors_total"]
    before = [metric(small, name) for name in names]
    with open_socket(small.ws_url) as socket:
        socket.data("reset", {"task_id": "task_1"})
        socket.error("nonsense")
        for _ in range(2):
            socket.data("step", {"action_type": "submit_root_cause", "node": "A_source"})
    assert [metric(small, name) - was for name, was in zip(names, before, strict=True)] == [2, 2, 1]
    assert metric(small, "dataops_outcome_count", task_id="task_1") == 1
    assert metric(small, "dataops_outcome_sum", task_id="task_1") == 1


def test_sql_cannot_grow_an_episode_past_the_memory_limit():
    with running_server("--no-web", "--max-memory", "600KB") as server, rest(server) as client:
        first = client.post("/reset", json={"task_id": "clean_medium", "seed": 1}).json()
        column = first["observation"]["columns"][1]
        sql = f"UPDATE records SET {column} = id || '{'x' * 3000}'"
        grown = client.post("/step", json={"action": {"action_type": "run_sql", "sql": sql}})
        assert grown.status_code == 429
        assert metric(server, "dataops_sessions") == 1  # a refusal does not cost it a rebuild
        view = {"action_type": "view_rows", "limit": 10}
        seen = client.post("/step", json={"action": view}).json()["observation"]
    assert (seen["actions_taken"], seen["records"]) == (1, first["observation"]["records"])
