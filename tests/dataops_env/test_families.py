"""A new family is played, listed and audited with no edit above it, and disturbs no other."""

import inspect
import json
import os
from contextlib import closing
from dataclasses import replace

import pytest

from data_cleaning_env.spec import SPEC as CLEANING
from dataops_core.catalog import Catalog
from dataops_core.connection import ServerError
from dataops_core.errors import UsageError
from dataops_core.task_listing import TaskListing
from dataops_env import catalog
from dataops_env.evaluation.logs.record import Trial
from dataops_env.evaluation.run.games import open_game
from dataops_env.evaluation.run.player import offered_actions
from dataops_env.trainers.trl import PipelineDebugTools, tools_for
from pipeline_debug_env import PipelineDebugEnvironment
from pipeline_debug_env.spec import SPEC
from tests.support import toy_family as toy
from tests.support.commands import dataops
from tests.support.plugins import declare_plugin
from tests.support.servers import ROOT, running_server, wait_until


@pytest.fixture(autouse=True)
def open_copies(tmp_path, monkeypatch):
    folder = tmp_path / "open"
    folder.mkdir()
    monkeypatch.setenv("TOY_OPEN_FOLDER", str(folder))
    monkeypatch.setattr(catalog, "ENVIRONMENTS", (CLEANING, toy.WITH_TOY))
    yield lambda: len(list(folder.iterdir()))
    assert list(folder.iterdir()) == []


def test_its_items_come_after_the_released_ones_and_defaults_stay():
    new = Catalog([toy.WITH_TOY], [toy.FROM_FILES])
    for split in toy.TASK.splits:
        before = TaskListing(Catalog([SPEC])).list_tasks(split)
        after = TaskListing(new).list_tasks(split)
        assert after[: len(before)] == before
        assert {item["task_id"] for item in after[len(before) :]} == {"summing", "toy:mine"}
    assert new.prepare({"split": "transfer"}).task_id == "pipeline_small"


def test_all_skips_a_task_that_lacks_the_agent_and_naming_it_is_an_error(monkeypatch):
    starters = replace(toy.WITH_TOY, tasks=(SPEC.tasks[0], toy.TASK))
    monkeypatch.setattr(catalog, "ENVIRONMENTS", (starters,))
    run = dataops("eval --agent heuristic --task all --episodes 1 --json")
    assert [each["task_id"] for each in run.results] == ["task_1"]
    assert "Skipped: summing has no agent heuristic. It has: noop, oracle." in run.err
    named = dataops("eval --agent heuristic --task all --task summing")
    assert (named.code, "has no agent heuristic" in named.err) == (2, True)


def test_it_is_evaluated_replayed_and_exported_with_its_own_actions(tmp_path):
    log = tmp_path / "log.jsonl"
    run = dataops("eval --agent oracle --task summing --episodes 2 --json --log", log)
    assert run.results[0]["outcome_mean"] == 1
    assert dataops("replay", log).code == 0
    tools = json.loads(dataops("export", log).out.splitlines()[0])["tools"]
    assert [each["function"]["description"] for each in tools] == [
        action.description for action in toy.ACTIONS
    ]


def test_a_task_whose_files_are_elsewhere_has_its_familys_actions():
    trial = Trial(
        task_id="toy:far",
        task_version=1,
        environment=SPEC.name,
        seed=0,
        reward_mode="outcome",
        offered=["inspect_node"],
        agent="llm",
    )
    assert offered_actions(catalog.build_catalog(), trial) == [toy.ACTIONS[2]]


def test_the_audit_needs_no_solver_or_shortcut_and_runs_its_own_checks():
    rows = [
        " ".join(line.split())
        for line in dataops("audit --task summing --episodes 2").out.splitlines()
    ]
    assert {
        "summing floor pass noop has 0 in all 2 episodes",
        "summing solver no target it has no solver",
        "summing shortcuts no target it has no shortcuts",
        "summing short pass the budget",
        "summing toy.floor pass the budget",
    } <= set(rows)


def test_trl_gets_a_tasks_own_tools():
    tools = tools_for(toy.FROM_FILES)()
    methods = {name for name, _ in inspect.getmembers(tools, inspect.ismethod) if name[0] != "_"}
    assert methods == {"add", "run", "inspect_node", "reset", "get_reward"}
    assert inspect.signature(tools.add).parameters["numbers"].annotation == list[int]
    assert not hasattr(PipelineDebugTools(), "add")
    for each in (tools, PipelineDebugTools(tables=[toy.FROM_FILES])):
        given = int(each.reset(task_id="toy:mine", seed=1))
        each.add(numbers=[given, given])
        assert each.get_reward() == 1


def test_an_environment_closes_each_episode(open_copies, monkeypatch):
    environment = PipelineDebugEnvironment("toy:mine", tables=[toy.FROM_FILES])
    monkeypatch.setattr(environment, "_observation", lambda step: step)
    environment.reset(seed=1)
    environment.reset(seed=2)
    assert open_copies() == 1
    environment.close()
    with pytest.raises(UsageError, match="closed"):
        environment.step({})


def test_a_server_bounds_its_arguments_and_closes_every_copy(tmp_path, open_copies):
    declare_plugin(tmp_path, "tests.support.toy_family:FAMILY")
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    with running_server("--no-web", "--max-value-chars", "100", env=env) as server:
        with closing(open_game(catalog.build_catalog(), server.url)) as game:
            game.reset({"task_id": "summing"})
            game.step({"action_type": "inspect_node"})
            long = game.step({"action_type": "run", "script": "x" * 5000})
            assert long.observation["text"] == "Read 5000 characters."
            with pytest.raises(ServerError, match="numbers"):
                game.step({"action_type": "add", "numbers": [1] * 51})
            assert open_copies() == 1
            game.reset({"task_id": "task_1"})
            wait_until(lambda: not open_copies(), "a reset to close the last episode")
            game.reset({"task_id": "summing"})
            assert game.step({"action_type": "add", "numbers": [1] * 49}).done
        wait_until(lambda: not open_copies(), "the session's end to close its episode")
        assert "Traceback" not in server.log()
