"""CPU an episode on the training workload: in process, OpenEnv's server, ours and a release's.

Each session is a WebSocket that plays one rollout of `benchmarks.rollouts` as fast as it is
answered. A figure counts all of a server's processes, and not the client. No frame is compressed.
"""

import argparse
import asyncio
import contextlib
import random
import sys
from pathlib import Path

import orjson

from benchmarks import rollouts as workloads
from benchmarks.load import ask, cpu_seconds, frame, sessions
from benchmarks.rollouts import GROUP, digest, in_new_process
from dataops_env.catalog import build_catalog
from tests.support import stock_app
from tests.support.servers import Server, free_port, running_server
from tests.support.wire import call

STOCK_APPS = {"data_cleaning": stock_app.cleaning, "pipeline_debug": stock_app.pipeline}


def running_release(checkout):
    port = free_port()
    command = [Path(sys.executable).with_name("dataops"), "serve", "--no-web", "--port", port]
    return Server(command, port, {"PYTHONPATH": str(checkout)}, cwd=checkout)


async def play(server, rollouts):
    """The server's CPU seconds, and for each rollout the digest of each answer."""
    answers = [[] for _ in rollouts]

    async def player(socket, number):
        reset, actions = rollouts[number]
        for message in (frame("reset", reset), *(frame("step", each) for each in actions)):
            answers[number].append(await ask(socket, message))

    order = random.Random(0).sample(range(len(rollouts)), len(rollouts))
    async with sessions(server, len(rollouts), compression=None) as sockets:
        before = cpu_seconds(server)
        await asyncio.gather(*map(player, sockets, order))
        seconds = cpu_seconds(server) - before
    return seconds, [[_digest(answer) for answer in each] for each in answers]


def _digest(answer):
    data = orjson.loads(answer)["data"]
    return digest(data["observation"], data["reward"], data["done"])


def row(task_id, groups, servers):
    warm_up, rollouts = in_new_process(workloads.workload, task_id, groups)
    played = in_new_process(workloads.play_warm, warm_up, rollouts)
    seconds, differences = {"in process": played.seconds.total()}, []
    for name, server in servers.items():
        asyncio.run(play(server, warm_up))
        seconds[name], digests = asyncio.run(play(server, rollouts))
        if differing := sum(a != b for a, b in zip(digests, played.digests, strict=True)):
            differences.append(f"{differing} episodes differ on {name}")
    cells = [
        f"{seconds[name] / len(rollouts) * 1000:.1f}" if name in seconds else ""
        for name in ("in process", "stock", "ours", "release")
    ]
    pairs = ("ours", "in process"), ("ours", "stock"), ("release", "ours")
    cells += [f"{seconds[a] / seconds[b]:.2f}" if {a, b} <= set(seconds) else "" for a, b in pairs]
    return " | ".join(["", f"`{task_id}`", *cells, ", ".join(differences) or "the same", ""])


def main():
    catalog = build_catalog()
    generated = [task.id for task in catalog.tasks if not task.starter]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=generated, default=generated, metavar="ID")
    parser.add_argument("--sessions", type=int, default=256, help=f"a multiple of {GROUP}")
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--no-stock", action="store_true", help="leave out OpenEnv's server")
    flags = parser.parse_args()
    if flags.sessions < 1 or flags.sessions % GROUP:
        parser.error(f"--sessions must be a multiple of {GROUP}")
    print(
        f"CPU ms an episode, {flags.sessions} sessions\n\n| task | in process | stock | ours "
        "| release | ours / in process | ours / stock | release / ours | answers |"
    )
    print("|---" * 9 + "|")
    with contextlib.ExitStack() as stack:
        ours, stock, released = stack.enter_context(running_server("--no-web")), {}, []
        if flags.release:
            release = stack.enter_context(running_release(flags.release.resolve()))
            released = [task["id"] for task in call(release, "GET", "/tasks").json()["tasks"]]
        for task_id in flags.tasks:
            servers, app = {"ours": ours}, STOCK_APPS.get(catalog.task(task_id).environment)
            if app and not flags.no_stock:
                if app not in stock:
                    stock[app] = stack.enter_context(stock_app.running_stock_server(app))
                servers["stock"] = stock[app]
            if task_id in released:
                servers["release"] = release
            print(row(task_id, flags.sessions // GROUP, servers).strip(), flush=True)


if __name__ == "__main__":
    main()
