"""Other sessions' median and 99th percentile step time while heavy work runs, and while none does.

With `--release`, that checkout's server is measured instead.
"""

import asyncio
import itertools
import statistics
import time

from benchmarks.load import (
    FIXES,
    HARD,
    ask,
    dial,
    frame,
    release_parser,
    running_release,
    sessions,
    wait_until_idle,
)
from tests.support.servers import running_server
from tests.support.wire import RUNAWAY

SECONDS = 8
VIEW = frame("step", {"action_type": "view_rows", "limit": 10})
PLAYERS = {HARD: FIXES, "clean_medium": [VIEW] * 50}


def reset(task_id, **options):
    return frame("reset", {"task_id": task_id, **options})


# Each list is sent round and round by four sessions at once.
HEAVY_WORK = {
    "resets of 100,000 rows": [reset("clean_large", rows=100_000)],
    "resets of pipeline_large": [reset("pipeline_large")],
    "runaway SQL": [reset("clean_large"), *[frame("step", RUNAWAY)] * 20],
    "baselines": [frame("baseline", None)],
}


async def step_times(socket, task_id, times):
    """Only the steps are timed: a generated reset is heavy work itself."""
    while True:
        await ask(socket, reset(task_id))
        for step in PLAYERS[task_id]:
            started = time.perf_counter()
            await ask(socket, step)
            times.append(time.perf_counter() - started)


async def keep_busy(server, messages, stop):
    async with dial(server) as socket:
        for message in itertools.cycle(messages):
            await socket.send(message)
            if (await socket.recv(decode=False)).startswith(b'{"type":"error"'):
                raise RuntimeError(f"Refused: {message}")
            if stop.is_set():
                return


async def percentiles(server, task_id, heavy, seconds=SECONDS):
    """The median and the 99th, in ms."""
    times, stop = [], asyncio.Event()
    async with sessions(server, 8) as sockets:
        players = [asyncio.create_task(step_times(each, task_id, times)) for each in sockets]
        neighbours = asyncio.gather(
            *(keep_busy(server, heavy, stop) for _ in range(4 if heavy else 0))
        )
        await asyncio.sleep(seconds)
        measured = list(times)
        stop.set()
        await neighbours
        for player in players:
            player.cancel()
    return statistics.median(measured) * 1000, statistics.quantiles(measured, n=100)[98] * 1000


def main():
    print("| others play | heavy work | median, ms | p99, ms | p99 / quiet |\n" + "|---" * 5 + "|")
    release = release_parser(__doc__).parse_args().release
    with running_release(release) if release else running_server() as server:
        for task_id in PLAYERS:
            wait_until_idle(server)
            asyncio.run(percentiles(server, task_id, [], seconds=3))  # starts the spare worker
            wait_until_idle(server)
            quiet = None
            for name, heavy in {"none": [], **HEAVY_WORK}.items():
                median, p99 = asyncio.run(percentiles(server, task_id, heavy))
                quiet = quiet or p99
                cells = f"{median:.1f} | {p99:.1f} | {p99 / quiet:.1f}x"
                print(f"| {task_id} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
