import itertools
import pickle
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from dataops_core import sharing
from dataops_core.memory import memory_of
from dataops_core.sharing import afresh, collected, share
from dataops_env.catalog import build_catalog

CATALOG = build_catalog()


def prepared(**arguments):
    return CATALOG.prepare({"task_id": "clean_small", "seed": 0, **arguments})


def build(*arguments):
    return [arguments[-1].seed]


class Reported:
    def __init__(self, size, setup=None):
        self.size = size

    def memory_bytes(self):
        return self.size


def test_the_reward_mode_and_the_episode_id_do_not_decide_the_instance():
    first = share(prepared(), build)
    assert share(prepared(reward_mode="shaped", episode_id="other"), build) is first


def test_all_else_does():
    setup = prepared()
    others = [
        prepared(seed=1),
        prepared(split="test"),
        prepared(rows=31),
        prepared(task_id="clean_medium"),
        replace(setup, task_version=2),
        replace(setup, fingerprint="other files"),
    ]
    held = [share(each, build) for each in (setup, *others)]
    held += [share(setup, build, []), share(setup, build, []), share(setup, lambda setup: [0])]
    assert len(set(map(id, held))) == len(held)


def test_a_value_lives_while_it_is_held_or_recent():
    held, dropped = share(prepared(), build), weakref.ref(share(prepared(seed=1), build))
    assert dropped() is not None
    for seed in range(sharing.RECENT_COUNT):
        share(prepared(seed=2 + seed), build)
    assert dropped() is None
    assert share(prepared(), build) is held


def test_recent_values_are_bounded_in_bytes():
    size = sharing.RECENT_BYTES // 2 + 1
    kept = [weakref.ref(share(prepared(seed=seed), Reported, size)) for seed in range(2)]
    kept.append(weakref.ref(share(prepared(), Reported, 2 * size)))
    assert [each() is not None for each in kept] == [False, True, False]


def test_afresh_neither_takes_nor_leaves_a_value():
    first = share(prepared(), build)
    with afresh():
        again, new = share(prepared(), build), share(prepared(seed=1), build)
    assert again.value == first.value and again.value is not first.value
    assert share(prepared(seed=1), build) is not new


def test_threads_wait_for_one_build_and_other_seeds_do_not():
    building, go_on, builds = threading.Event(), threading.Event(), []

    def slow(setup):
        builds.append(setup.seed)
        if setup.seed == 0:
            building.set()
            go_on.wait()

    with ThreadPoolExecutor(4) as threads:
        waiting = [threads.submit(share, prepared(), slow) for _ in range(4)]
        building.wait()
        share(prepared(seed=1), slow)
        go_on.set()
    assert len({id(each.result()) for each in waiting}) == 1
    assert builds == [0, 1]


def test_a_failed_build_is_tried_again():
    answers = [[1], []]

    def flaky(setup):
        return answers.pop()[0]

    with pytest.raises(IndexError):
        share(prepared(), flaky)
    assert share(prepared(), flaky).value == 1


def test_a_part_is_built_once_counted_and_left_out_of_a_pickle():
    with collected() as found:
        shared = share(prepared(), build)
    before = shared.size()
    part = shared.part("history", lambda: bytes(10_000))
    assert shared.part("history", pytest.fail) is part
    assert found == [shared] and shared.size() == before + sys.getsizeof(part)
    copy = pickle.loads(pickle.dumps(shared))
    assert copy.value == shared.value and copy.part("history", lambda: "again") == "again"


def test_parts_count_as_what_is_reserved_until_they_are_more():
    shared = share(prepared(), build)
    before = shared.size()
    shared.reserve(15_000)
    first = shared.part("first", lambda: bytes(10_000))
    assert shared.size() == before + 15_000
    shared.part("second", lambda: bytes(10_000))
    assert shared.size() == before + 2 * sys.getsizeof(first)


def test_a_later_episode_learns_what_the_value_and_its_parts_took_to_build(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", itertools.count().__next__)
    share(prepared(), build).part("history", bytes)
    assert share(prepared(), build).build_seconds == 2


def test_memory_counts_each_object_once_and_believes_a_report():
    text = "x" * 10_000
    holder = [text, {"y" * 10_000: text}, Reported(50_000), share(prepared(), Reported, 10**6), sys]
    assert 70_000 < memory_of(holder) < 71_000
