"""What the server benchmarks share: a light client, and readings of a server's processes."""

import asyncio
import contextlib
import json

import psutil
from websockets.asyncio.client import connect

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


def memory_bytes(server):
    return sum(process.memory_info().rss for process in _processes(server))
