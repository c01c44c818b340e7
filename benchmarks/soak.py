"""Memory after many episodes against that after a tenth, with every third cut off abruptly."""

import argparse
import asyncio
import time

from benchmarks.load import FIXES, HARD, ask, dial, frame, memory_bytes
from tests.support.servers import running_server
from tests.support.wire import metric

SESSIONS = 32
CLEAN = [*FIXES[:3], frame("step", {"action_type": "submit"})]
QUERY = frame("step", {"action_type": "run_sql", "sql": "SELECT count(*) FROM records"})
LOOK = frame("step", {"action_type": "check_schema", "node": "output"})
DEBUG = [LOOK, frame("step", {"action_type": "submit_root_cause", "node": "output"})]
# One in ten is a generated task, played in the heavy workers.
MIX = [(HARD, CLEAN), ("task_2", DEBUG)] * 9 + [
    ("clean_small", [QUERY, *CLEAN]),
    ("pipeline_small", DEBUG),
]


async def play(server, seeds):
    async def player():
        for seed in seeds:
            task_id, steps = MIX[seed % len(MIX)]
            socket = await dial(server)
            await ask(socket, frame("reset", {"task_id": task_id, "seed": seed}))
            if seed % 3 == 0:
                await socket.send(steps[0])
                socket.transport.abort()
                continue
            for step in steps:
                await ask(socket, step)
            await socket.close()

    await asyncio.gather(*(player() for _ in range(SESSIONS)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=50_000)
    episodes, readings = parser.parse_args().episodes, []
    with running_server() as server:
        for start, stop in ((0, episodes // 10), (episodes // 10, episodes)):
            asyncio.run(play(server, iter(range(start, stop))))
            time.sleep(2)
            readings.append(memory_bytes(server))
            left = metric(server, "dataops_sessions")
            print(f"After {stop:,} episodes: {readings[-1] / 1e6:.0f} MB, {left:.0f} sessions")
    print(f"Growth: {readings[1] / readings[0] - 1:+.1%}")


if __name__ == "__main__":
    main()
