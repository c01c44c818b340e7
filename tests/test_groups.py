"""The rollouts of a group share what their seed decides, and none can change it for another."""

import gc
import tracemalloc
from collections import Counter, deque
from copy import deepcopy

import pytest

from benchmarks.policies import scripts
from dataops_core import sharing
from dataops_core.memory import memory_of
from dataops_core.sharing import afresh, collected
from pipeline_debug_env.grading import judge
from pipeline_debug_env.tasks.warehouse.incidents import case
from tests.support.episodes import CATALOG

TASKS = ["clean_medium", "pipeline_small", "pipeline_repair"]


def spoil(value):
    """As a caller might that edits what it was handed."""
    if isinstance(value, (dict, list)):
        for each in value.values() if isinstance(value, dict) else value:
            spoil(each)
        value.clear()


def alone(reset, script):
    with afresh():
        episode = CATALOG.reset(**reset)
    return [episode.opening(), *map(episode.step, script)]


def in_turns(episodes, group):
    """Each episode's number with its next answer."""
    yield from enumerate(each.opening() for each in episodes)
    for actions in zip(*group, strict=True):
        yield from enumerate(map(lambda episode, action: episode.step(action), episodes, actions))


@pytest.mark.parametrize("task_id", TASKS)
def test_a_rollout_in_a_group_gets_what_it_gets_alone(task_id):
    reset = {"task_id": task_id, "seed": 11}
    group = scripts(CATALOG, reset, 4)
    with collected() as shared:
        episodes = [CATALOG.reset(**reset) for _ in group]
    assert len(shared) == len(group) and len(set(shared)) == 1
    answers = [[] for _ in group]
    for number, step in in_turns(episodes, group):
        answers[number].append(deepcopy(step))
        spoil(step.observation)
    for episode in episodes:
        spoil([episode.solution(), episode.grade, episode.state()])
    assert answers == [alone(reset, script) for script in group]
    late = CATALOG.reset(**reset)
    assert [late.opening(), *map(late.step, group[0])] == answers[0]


def test_emptying_one_table_leaves_the_others_whole():
    first, second = (CATALOG.reset(task_id="clean_small", seed=0) for _ in range(2))
    header, rows = deepcopy(second.export())
    spoil(list(first.export()))
    for sql in (f"UPDATE records SET {header[1]} = 'x'", "DELETE FROM records"):
        assert not first.step({"action_type": "run_sql", "sql": sql}).was_invalid
    seen = second.step({"action_type": "run_sql", "sql": "SELECT * FROM records"})
    assert seen.observation["query_result"]["rows"] == second.export()[1] == rows


def test_a_group_stages_its_scenario_its_histories_and_each_unseen_load_once(monkeypatch):
    def counting(module, name):
        def count(*arguments):
            calls[name, arguments[-1] if name == "trial" else None] += 1
            return real(*arguments)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, count)

    calls = Counter()
    counting(case, "build_scenario")
    counting(case, "histories")
    counting(judge, "trial")
    for _ in range(3):
        episode = CATALOG.reset(task_id="pipeline_repair", seed=0, nodes=10)
        episode.step({"action_type": "view_history", "node": episode.incident.root})
        assert episode.step(*episode.solution()).reward == 1
    assert {name for name, _ in calls} == {"build_scenario", "histories", "trial"}
    assert set(calls.values()) == {1}


def reported_over_freed(reset, group):
    """What a group says it holds after this play, over what dropping it frees."""

    def held():
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    sharing.forget()
    tracemalloc.start()
    try:
        with collected() as shared:
            episodes = [CATALOG.reset(**reset) for _ in group]
        deque(in_turns(episodes, group), maxlen=0)
        reported, before = memory_of(*episodes) + shared[0].size(), held()
        sharing.forget()
        del episodes, shared[:]
        return reported / (before - held())
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("task_id", ["clean_medium", "pipeline_repair"])
def test_a_group_reports_about_the_memory_that_it_holds(task_id):
    reset = {"task_id": task_id, "seed": 11}
    assert 0.9 < reported_over_freed(reset, scripts(CATALOG, reset, 2)) < 1.25


def test_so_does_an_episode_that_outgrows_what_it_reserved():
    reset = {"task_id": "clean_medium", "seed": 11}
    columns = CATALOG.reset(**reset).export()[0][1:]
    longer = ", ".join(f"{name} = printf('%100s', {name})" for name in columns)
    script = [
        {"action_type": "run_sql", "sql": f"UPDATE records SET {longer}"},
        {"action_type": "fix_field", "record_id": 1, "field_name": columns[0], "new_value": "x"},
        {"action_type": "submit"},
    ]
    assert 0.9 < reported_over_freed(reset, [script]) < 1.1
