"""Memory per open starter episode, socket included, with thousands in one process."""

import asyncio
from functools import partial

from benchmarks.load import (
    FIXES,
    HARD,
    ask,
    dial,
    frame,
    memory_bytes,
    release_parser,
    running_release,
    wait_until_idle,
)
from dataops_env.server.launch import allow_many_sockets
from tests.support.servers import running_server

AT_ONCE = 200
INSPECT = frame("step", {"action_type": "inspect_node", "node": "A_source"})


async def kilobytes_each(server, task_id, step, episodes):
    async def open_episode(seed):
        socket = await dial(server)
        await ask(socket, frame("reset", {"task_id": task_id, "seed": seed}))
        await ask(socket, step)
        return socket

    await (await open_episode(0)).close()
    wait_until_idle(server)
    before, sockets = memory_bytes(server), []
    for start in range(0, episodes, AT_ONCE):
        sockets += await asyncio.gather(*map(open_episode, range(start, start + AT_ONCE)))
    grown = memory_bytes(server) - before
    for socket in sockets:
        await ask(socket, step)
        socket.transport.abort()
    return grown / len(sockets) / 1000


def main():
    parser = release_parser(__doc__)
    parser.add_argument("--episodes", type=int, default=10_000, help=f"a multiple of {AT_ONCE}")
    flags = parser.parse_args()
    allow_many_sockets()
    servers = {
        "ours": partial(running_server, "--no-web"),
        "ours with --compression": partial(running_server, "--no-web", "--compression"),
    }
    if flags.release:
        servers["the release"] = partial(running_release, flags.release, "--no-web")
    for task_id, step in ((HARD, FIXES[0]), ("task_3", INSPECT)):
        for name, running in servers.items():
            with running() as server:
                size = asyncio.run(kilobytes_each(server, task_id, step, flags.episodes))
            print(f"{task_id}, {name}: {size:.1f} KB each", flush=True)


if __name__ == "__main__":
    main()
