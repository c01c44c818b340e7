"""CPU an episode on the training workload: in process, OpenEnv's server, ours and a release's.

Each session is a WebSocket that plays one rollout of `benchmarks.rollouts` as fast as it is
answered. A figure counts all of a server's processes, and not the client. No frame is compressed.
All take turns for some rounds, each on new seeds. The release, which is slow, plays only the first.
"""

import asyncio
import contextlib
import multiprocessing
import operator
import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

import orjson

from benchmarks import rollouts as workloads
from benchmarks.load import (
    ask,
    cpu_seconds,
    frame,
    release_parser,
    running_release,
    sessions,
    wait_until_idle,
)
from benchmarks.rollouts import GROUP, digest, in_new_process
from dataops_env.catalog import build_catalog
from tests.support import stock_app
from tests.support.servers import running_server
from tests.support.wire import call

STOCK_APPS = {"data_cleaning": stock_app.cleaning, "pipeline_debug": stock_app.pipeline}
WAYS = "in process", "stock", "ours", "release"
RATIOS = ("ours", "in process"), ("ours", "stock"), ("release", "ours")


async def play(server, rollouts):
    """The server's CPU seconds, and for each rollout the digest of each answer."""
    answers = [[] for _ in rollouts]

    async def player(socket, number):
        reset, actions = rollouts[number]
        for message in (frame("reset", reset), *(frame("step", each) for each in actions)):
            answers[number].append(await ask(socket, message))

    order = random.Random(0).sample(range(len(rollouts)), len(rollouts))
    async with sessions(server, len(rollouts), compression=None) as sockets:
        wait_until_idle(server)
        before = cpu_seconds(server)
        await asyncio.gather(*map(player, sockets, order))
        seconds = cpu_seconds(server) - before
    return seconds, [[_digest(answer) for answer in each] for each in answers]


def _digest(answer):
    data = orjson.loads(answer)["data"]
    return digest(data["observation"], data["reward"], data["done"])


def measure(task_id, groups, rounds, servers):
    """For each way of playing, the CPU ms an episode in each round; and where answers differ."""
    warm_up, everything = in_new_process(workloads.workload, task_id, groups * rounds)
    count, readings, differing = groups * GROUP, defaultdict(list), Counter()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(workloads.play_warm, warm_up, warm_up[:1]).result()
        for server in servers.values():
            asyncio.run(play(server, warm_up))
        for start in range(0, len(everything), count):
            rollouts = everything[start : start + count]
            played = process.submit(_play_in_process, rollouts).result()
            readings["in process"].append(played.seconds.total() / count * 1000)
            for name, server in servers.items():
                if name != "release" or not start:
                    seconds, digests = asyncio.run(play(server, rollouts))
                    readings[name].append(seconds / count * 1000)
                    differing[name] += sum(map(operator.ne, digests, played.digests))
    return readings, +differing


def _play_in_process(rollouts):
    return workloads.play(build_catalog(), rollouts)


def row(task_id, count, readings, differing):
    cells = [f"{fmean(readings[name]):.1f}" if readings[name] else "" for name in WAYS]
    cells += [_ratio(readings[a], readings[b]) for a, b in RATIOS]
    answers = ", ".join(f"{wrong} episodes differ on {name}" for name, wrong in differing.items())
    return f"| `{task_id}` | {count} | {' | '.join(cells)} | {answers or 'the same'} |"


def _ratio(first, second):
    """Over the rounds that both played, with the least and the most of a round."""
    pairs = list(zip(first, second, strict=False))
    if not pairs:
        return ""
    whole, each = operator.truediv(*map(sum, zip(*pairs, strict=True))), [a / b for a, b in pairs]
    return f"{whole:.2f}" + (f" ({min(each):.2f}–{max(each):.2f})" if len(each) > 1 else "")


def main():
    catalog = build_catalog()
    generated = [task.id for task in catalog.tasks if not task.starter]
    parser = release_parser(__doc__)
    parser.add_argument("--tasks", nargs="+", choices=generated, default=generated, metavar="ID")
    parser.add_argument("--sessions", type=int, default=256, help=f"a multiple of {GROUP}")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--no-stock", action="store_true", help="leave out OpenEnv's server")
    flags = parser.parse_args()
    if flags.sessions < 1 or flags.sessions % GROUP:
        parser.error(f"--sessions must be a multiple of {GROUP}")
    heads = ["task", "sessions", *WAYS, *map(" / ".join, RATIOS), "answers"]
    print(f"CPU ms an episode\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    with contextlib.ExitStack() as stack:
        ours, stock, released = stack.enter_context(running_server("--no-web")), {}, []
        if flags.release:
            release = stack.enter_context(running_release(flags.release, "--no-web"))
            released = [task["id"] for task in call(release, "GET", "/tasks").json()["tasks"]]
        for task_id in flags.tasks:
            servers, app = {"ours": ours}, STOCK_APPS.get(catalog.task(task_id).environment)
            if app and not flags.no_stock:
                if app not in stock:
                    stock[app] = stack.enter_context(stock_app.running_stock_server(app))
                servers["stock"] = stock[app]
            if task_id in released:
                servers["release"] = release
            measured = measure(task_id, flags.sessions // GROUP, flags.rounds, servers)
            print(row(task_id, flags.sessions, *measured), flush=True)


if __name__ == "__main__":
    main()
