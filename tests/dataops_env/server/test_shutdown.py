import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.gated_family import act
from tests.support.servers import running_server, wait_until
from tests.support.wire import call, metric, open_socket

# More than a socket's buffers hold.
LARGE = act("look", size=20_000_000)


def http_request(server, body, declared):
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /step HTTP/1.1\r\nHost: localhost\r\nContent-Length: {declared}\r\n\r\n"
    connection.sendall((head + body).encode())
    return connection


def test_sigterm_answers_work_in_flight_and_does_not_wait_for_stalled_clients(gated_env, gates):
    def rest_step(action):
        started = call(server, "POST", "/reset", json={"task_id": "noting"}).json()
        return {"session_id": started["session_id"], "action": action}

    with (
        running_server("--no-web", env=gated_env) as server,
        open_socket(server.ws_url) as playing,
        open_socket(server.ws_url, close_timeout=0) as not_reading,
        ThreadPoolExecutor() as threads,
    ):
        for each in (playing, not_reading):
            each.data("reset", {"task_id": "noting"})
        large, waiting = json.dumps(rest_step(LARGE)), rest_step(act("wait"))
        with (
            http_request(server, large, len(large)),
            http_request(server, "{", 100),
            not_reading.unread([LARGE, LARGE]),
        ):
            wait_until(lambda: metric(server, "dataops_steps_total") == 3, "the large answers")
            playing.send("step", act("wait"))
            over_rest = threads.submit(call, server, "POST", "/step", json=waiting)
            wait_until(lambda: metric(server, "dataops_heavy_jobs") == 2, "both steps to arrive")
            server.process.terminate()
            wait_until(lambda: "Waiting for connections" in server.log(), "the shutdown to begin")
            gates.set("go")
            assert playing.receive()["data"]["observation"]["text"] == "wait"
            assert over_rest.result().json()["observation"]["text"] == "wait"
            with pytest.raises(ConnectionClosed, match="1012"):
                playing.receive()
            server.process.wait(120)
        assert "timeout graceful shutdown exceeded" not in server.log()
        assert "Traceback" not in server.log()
