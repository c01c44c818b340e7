"""Episodes outlive the processes that play them."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.episodes import recorded
from tests.support.servers import Server, free_port, running_server, wait_until
from tests.support.wire import FIX_EMAIL, call, metric, open_socket


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    with running_server(
        "--workers", "2", env={"TMPDIR": str(tmp_path_factory.mktemp("tmp"))}
    ) as server:
        yield server


@pytest.mark.parametrize("task_id", ["hard_full_pipeline", "clean_small"])
def test_a_rest_episode_goes_on_at_any_worker_and_after_a_kill(two_workers, task_id):
    _, steps = recorded("solver", task_id=task_id, seed=2)
    reset = call(two_workers, "POST", "/reset", json={"task_id": task_id, "seed": 2}).json()
    for position, (action, expected) in enumerate(steps):
        if position == len(steps) // 2:
            two_workers.kill()
            two_workers.start()
        body = {"action": action, "session_id": reset["session_id"]}
        assert call(two_workers, "POST", "/step", json=body).json() == expected


def test_workers_that_race_for_one_episode_count_each_step_once(two_workers):
    before = metric(two_workers, "dataops_resets_total", task_id="medium_missing_and_typos")
    call(two_workers, "POST", "/reset", json={"task_id": "medium_missing_and_typos"})
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(
            lambda _: call(two_workers, "POST", "/step", json={"action": {}}).json(), range(40)
        )
    assert sorted(each["observation"]["actions_taken"] for each in answers) == list(range(1, 41))

    def every_worker_reports_the_reset():
        name = "dataops_resets_total"
        counts = {metric(two_workers, name, task_id="medium_missing_and_typos") for _ in range(8)}
        return counts == {before + 1}

    wait_until(every_worker_reports_the_reset, "the workers to share their figures")


def test_with_several_workers_the_playground_leads_to_the_lite_page(two_workers):
    page = call(two_workers, "GET", "/", follow_redirects=True).text
    assert "several workers" in page
    assert 'href="/lite"' in page


def test_no_process_outlives_a_killed_supervisor(two_workers):
    children = psutil.Process(two_workers.process.pid).children(recursive=True)
    assert len(children) >= 2
    two_workers.process.kill()

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(ended, children)), "the workers to end")
    two_workers.process.wait()
    two_workers.start()


def test_an_episode_survives_the_death_of_the_heavy_workers(server):
    _, steps = recorded("solver", task_id="clean_large", seed=4)
    with open_socket(server.ws_url) as socket:
        socket.data("reset", {"task_id": "clean_large", "seed": 4})
        for position, (action, expected) in enumerate(steps):
            if position == len(steps) - 2:
                for worker in psutil.Process(server.process.pid).children():
                    worker.kill()
            assert socket.data("step", action) == expected


def test_sigterm_lets_work_in_flight_be_answered():
    reset = {"task_id": "clean_large", "rows": 100_000}
    with (
        running_server("--no-web") as server,
        open_socket(server.ws_url) as socket,
        ThreadPoolExecutor() as threads,
    ):
        over_rest = threads.submit(call, server, "POST", "/reset", json=reset)
        socket.connection.send(json.dumps({"type": "reset", "data": reset}))
        wait_until(lambda: metric(server, "dataops_heavy_jobs") == 2, "both resets to start")
        server.process.terminate()
        assert socket.receive()["type"] == "observation"
        assert over_rest.result().status_code == 200
        with pytest.raises(ConnectionClosed, match="1012"):
            socket.receive()


def test_under_plain_uvicorn_a_client_that_answers_no_ping_keeps_its_episode():
    port = free_port()
    pings = ["--ws-ping-interval", "0.1", "--ws-ping-timeout", "0.1"]
    command = [sys.executable, "-m", "uvicorn", "server.app:app", "--port", port, *pings]
    with (
        Server(command, port, {"DATAOPS_WEB": "false"}) as server,
        open_socket(server.ws_url) as socket,
    ):
        socket.data("reset")
        with socket.connection.protocol_mutex:  # its thread cannot answer pings meanwhile
            time.sleep(1)
        assert socket.data("step", FIX_EMAIL)["reward"] == 0.1
