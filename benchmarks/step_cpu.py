"""Server CPU per step, against OpenEnv's own server and a route that sends a constant.

64 WebSocket sessions play hard_full_pipeline, with 50 fix_field steps between seeded resets.
The servers take turns within one run, and the resets' cost is charged to the steps.
"""

import asyncio
import contextlib
import itertools
import statistics
import sys

from benchmarks.load import (
    FIXES,
    HARD,
    ask,
    cpu_seconds,
    frame,
    release_parser,
    running_release,
    sessions,
    wait_until_idle,
)
from tests.support import stock_app
from tests.support.servers import Server, free_port, running_server

SESSIONS, EPISODES, ROUNDS = 64, 4, 5

_seeds = itertools.count()


def constant_app():
    import orjson
    from fastapi import FastAPI, WebSocket

    from dataops_env.catalog import build_catalog

    episode = build_catalog().reset(task_id=HARD)
    step = episode.step(orjson.loads(FIXES[0])["data"])
    answer = orjson.dumps({"type": "observation", "data": step}).decode()
    app = FastAPI()
    app.get("/health")(lambda: {})

    @app.websocket("/ws")
    async def constant(socket: WebSocket):
        await socket.accept()
        async for _ in socket.iter_text():
            await socket.send_text(answer)

    return app


def running_constant_server():
    port = free_port()
    target = ["--factory", "benchmarks.step_cpu:constant_app", "--ws-per-message-deflate", "false"]
    return Server([sys.executable, "-m", "uvicorn", *target, "--port", port], port)


async def play(socket, episodes):
    for _ in range(episodes):
        await ask(socket, frame("reset", {"task_id": HARD, "seed": next(_seeds)}))
        for fix in FIXES:
            await ask(socket, fix)


async def microseconds_per_step(server):
    async with sessions(server, SESSIONS) as sockets:
        await asyncio.gather(*(play(socket, 1) for socket in sockets))
        wait_until_idle(server)
        before = cpu_seconds(server)
        await asyncio.gather(*(play(socket, EPISODES) for socket in sockets))
        return (cpu_seconds(server) - before) / (SESSIONS * EPISODES * len(FIXES)) * 1e6


def main():
    servers = {
        "OpenEnv's create_app": stock_app.running_stock_server(stock_app.cleaning),
        "dataops serve": running_server(),
        "dataops serve --compression": running_server("--compression"),
        "a FastAPI route that sends a constant": running_constant_server(),
    }
    if release := release_parser(__doc__).parse_args().release:
        servers["the release's dataops serve"] = running_release(release)
    readings = {name: [] for name in servers}
    with contextlib.ExitStack() as stack:
        for server in servers.values():
            stack.enter_context(server)
        for _ in range(ROUNDS):
            for name, server in servers.items():
                readings[name].append(asyncio.run(microseconds_per_step(server)))
    stock = statistics.median(readings["OpenEnv's create_app"])
    print("| server | CPU per step, µs (median, range) | speed against stock |\n|---|---|---|")
    for name, each in readings.items():
        median = statistics.median(each)
        print(
            f"| {name} | {median:.0f} ({min(each):.0f}-{max(each):.0f}) | {stock / median:.1f}x |"
        )


if __name__ == "__main__":
    main()
