"""The training workload, played in this process: groups of 8 rollouts on one seed, interleaved.

`python -m benchmarks.rollouts clean_medium --groups 4` gives the CPU time of each kind of action,
and a digest of all answers. With `--profile`, cProfile's report follows. With `--release`, a
checkout of an earlier release plays the same rollouts, and the two are compared instead.
"""

import argparse
import cProfile
import gc
import hashlib
import multiprocessing
import pstats
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import orjson
import psutil

from benchmarks.load import tree_cpu_seconds

GROUP = 8
# One rollout on each is played first and not timed, so that every process has done its imports.
WARM_UP_SEEDS = range(900, 904)


class Rollout(NamedTuple):
    reset: dict
    actions: list


def new_catalog(checkout=None):
    """The product is imported only here, so that a new process can take it from a checkout."""
    if checkout:
        sys.path.insert(0, str(checkout.resolve()))
    from dataops_env.catalog import build_catalog

    return build_catalog()


def workload(task_id, groups):
    """The rollouts that warm up, and those that are timed."""
    from benchmarks.policies import scripts

    catalog = new_catalog()

    def rollouts(seeds, count):
        resets = [{"task_id": task_id, "seed": seed} for seed in seeds]
        return [Rollout(each, one) for each in resets for one in scripts(catalog, each, count)]

    return rollouts(WARM_UP_SEEDS, 1), rollouts(range(groups), GROUP)


def in_new_process(function, *arguments):
    """So that no cache is left filled for what is timed next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def digest(observation, reward, done):
    """A field that is absent equals one that is null, since later releases add fields."""
    fields = _present({**observation, "grade": _present(observation.get("grade") or {})})
    text = orjson.dumps([fields, reward, done], option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(text).hexdigest()[:12]


def _present(fields):
    return {name: value for name, value in fields.items() if value not in (None, {})}


class Played(NamedTuple):
    # By kind of action. What other processes spent, such as DuckDB's, is under "children".
    seconds: Counter
    # For each rollout, that of each answer.
    digests: list


def play(catalog, rollouts, profile=None):
    """All reset, then all take one step in a drawn order, and so on."""
    seconds, digests = Counter(), [[] for _ in rollouts]
    episodes, order = {}, list(range(len(rollouts)))
    rng, here = random.Random(0), psutil.Process()
    children = tree_cpu_seconds(here) - sum(here.cpu_times()[:2])
    for turn in range(-1, max(len(each.actions) for each in rollouts)):
        rng.shuffle(order)
        for number in order:
            reset, actions = rollouts[number]
            started = time.process_time()
            with profile or nullcontext():
                if turn < 0:
                    episodes[number] = catalog.reset(**reset)
                    step = episodes[number].opening()
                else:
                    step = episodes[number].step(actions[turn])
                if turn == len(actions) - 1:
                    # The first release has no `close`.
                    getattr(episodes.pop(number), "close", lambda: None)()
            kind = "reset" if turn < 0 else actions[turn]["action_type"]
            seconds[kind] += time.process_time() - started
            digests[number].append(digest(step.observation, step.reward, step.done))
    seconds["children"] = max(0, tree_cpu_seconds(here) - sum(here.cpu_times()[:2]) - children)
    return Played(seconds, digests)


def play_warm(warm_up, rollouts, profile=None, checkout=None):
    catalog = new_catalog(checkout)
    gc.freeze()  # as a server does
    play(catalog, warm_up)
    return play(catalog, rollouts, profile)


def compare(warm_up, rollouts, checkout, rounds):
    """The two take turns, and each counts by its best round: a busy spell only ever adds time."""
    turns = [
        [in_new_process(play_warm, warm_up, rollouts, None, each) for each in (None, checkout)]
        for _ in range(rounds)
    ]
    ours, release = (
        min(each.seconds.total() for each in played) / len(rollouts) * 1000
        for played in zip(*turns, strict=True)
    )
    differing = sum(a != b for a, b in zip(*(each.digests for each in turns[0]), strict=True))
    print(
        f"CPU ms an episode: {ours:.1f} here, {release:.1f} in the release ({release / ours:.1f}x)"
    )
    print(f"{differing} of {len(rollouts)} episodes differ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--groups", type=int, default=4)
    parser.add_argument("--profile", nargs="?", const="tottime", metavar="SORT")
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--rounds", type=int, default=5, help="with --release")
    flags = parser.parse_args()
    if flags.release and not (flags.release / "dataops_env").is_dir():
        parser.error(f"{flags.release} is no checkout of this project")
    warm_up, rollouts = in_new_process(workload, flags.task, flags.groups)
    if flags.release:
        compare(warm_up, rollouts, flags.release, flags.rounds)
        return
    profile = cProfile.Profile() if flags.profile else None
    seconds, digests = play_warm(warm_up, rollouts, profile)
    for kind, spent in [*seconds.most_common(), ("all", seconds.total())]:
        print(f"{kind:18}{spent / len(rollouts) * 1000:9.2f} ms an episode")
    print("Answers:", hashlib.sha256(orjson.dumps(digests)).hexdigest()[:16])
    if profile:
        pstats.Stats(profile).strip_dirs().sort_stats(flags.profile).print_stats(35)


if __name__ == "__main__":
    main()
