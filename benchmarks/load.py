"""What the server benchmarks share: a light client, and readings of a server's processes."""

import argparse
import asyncio
import contextlib
import json
import sys
import time
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from tests.support.servers import Server, free_port

HARD = "hard_full_pipeline"
FIELDS = ("email", "phone", "city", "state", "company")


def frame(kind, data):
    return json.dumps({"type": kind, "data": data})


# Each writes a value that the cell does not hold yet, so that every step is a real edit.
FIXES = [
    frame(
        "step",
        {
            "action_type": "fix_field",
            "record_id": number % 15 + 1,
            "field_name": FIELDS[number // 15],
            "new_value": f"value {number}",
        },
    )
    for number in range(50)
]


def running_release(checkout, *flags):
    """`dataops serve` from a checkout of an earlier release."""
    port, folder = free_port(), checkout.resolve()
    command = [Path(sys.executable).with_name("dataops"), "serve", "--port", port, *flags]
    return Server(command, port, {"PYTHONPATH": str(folder)}, cwd=folder)


def release_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    return parser


def dial(server, **options):
    return connect(
        server.ws_url, proxy=None, max_size=None, ping_interval=None, open_timeout=120, **options
    )


async def ask(socket, message):
    await socket.send(message)
    answer = await socket.recv(decode=False)
    if b'"observation"' not in answer[:30]:
        raise RuntimeError(f"Not an observation: {answer[:300]}")
    return answer


@contextlib.asynccontextmanager
async def sessions(server, count, **options):
    sockets = await asyncio.gather(*(dial(server, **options) for _ in range(count)))
    try:
        yield sockets
    finally:
        await asyncio.gather(*(socket.close() for socket in sockets))


def _processes(server):
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children(recursive=True)]


def tree_cpu_seconds(parent):
    """Of a process and all that it started, whether they still run or were waited for."""
    processes = [parent, *parent.children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def cpu_seconds(server):
    return tree_cpu_seconds(psutil.Process(server.process.pid))


def wait_until_idle(server):
    """Until no process runs or waits for a core, as one that is still starting does."""
    quiet = 0
    while quiet < 5:
        time.sleep(0.05)
        running = any(each.status() != psutil.STATUS_SLEEPING for each in _processes(server))
        quiet = 0 if running else quiet + 1


def memory_bytes(server):
    return sum(process.memory_info().rss for process in _processes(server))
