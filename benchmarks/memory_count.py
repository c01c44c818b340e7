"""What the server counts against --max-memory, beside the resident memory of its processes.

The sessions play the training workload. All stop before their last step, and then take it.
"""

import argparse
import asyncio

from benchmarks import rollouts as workloads
from benchmarks.load import ask, frame, memory_bytes, sessions, wait_until_idle
from benchmarks.rollouts import GROUP, in_new_process
from benchmarks.training import play
from tests.support.servers import running_server
from tests.support.wire import metric

RELEASED = ["clean_medium", "clean_large", "pipeline_medium", "pipeline_repair"]


async def readings(server, rollouts):
    """The count after the resets, before the last step and at the end; the growth before it."""

    async def everyone(messages):
        async def send(socket, rollout):
            for message in messages(rollout):
                await ask(socket, message)

        await asyncio.gather(*map(send, sockets, rollouts))
        return metric(server, "dataops_episode_memory_bytes")

    wait_until_idle(server)
    before = memory_bytes(server)
    async with sessions(server, len(rollouts), compression=None) as sockets:
        admitted = await everyone(lambda each: [frame("reset", each.reset)])
        played = await everyone(lambda each: [frame("step", one) for one in each.actions[:-1]])
        grown = memory_bytes(server) - before
        ended = await everyone(lambda each: [frame("step", each.actions[-1])])
    return admitted, played, grown, ended


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=RELEASED, metavar="ID")
    parser.add_argument("--sessions", type=int, default=256, help=f"a multiple of {GROUP}")
    flags = parser.parse_args()
    print("| task | counted at reset | counted in play | resident in play | counted at the end |")
    print("|---" * 5 + "|")
    for task_id in flags.tasks:
        warm_up, rollouts = in_new_process(workloads.workload, task_id, flags.sessions // GROUP)
        with running_server("--no-web") as server:
            asyncio.run(play(server, warm_up))
            cells = (f"{each / 1e6:.0f} MB" for each in asyncio.run(readings(server, rollouts)))
        print(f"| `{task_id}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
