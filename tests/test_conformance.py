"""What every task promises. A new task is covered by being in the catalog."""

import json
from contextlib import closing
from functools import cache
from urllib.request import urlopen

import pytest
from jsonschema import Draft202012Validator

from dataops_core.audit.sample import Sample, run_script
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.audit.checks import run_check
from dataops_env.evaluation.run.games import open_game

CATALOG = build_catalog()
# The solver's and the shortcuts' rates need many seeds, and each environment's tests have them.
CHECKS = ("floor", "ceiling", "determinism", "snapshots", "schemas", "secrecy")
# One episode of these takes seconds, and their own tests play every split.
SLOW = ("dbt_medium", "dbt_hard", "merge_small", "merge_hard", "reconcile")
SMALLER = {"merge_hard": {"rows": 200}, "reconcile": {"rows": 300}}
SMALLER |= {"dbt_medium": {"fault_count": 2}, "dbt_hard": {"fault_count": 1}}

pytestmark = pytest.mark.parametrize("task", CATALOG.tasks, ids=lambda task: task.id)


@cache
def sample_of(task):
    """An episode from each split, and a starter's worked example."""
    places = [{"split": split, "index": 7} for split in task.splits] + [{}] * task.starter
    if task.id in SLOW:
        places = places[-1:]
    resets = [
        {"task_id": task.id, "reward_mode": "outcome", **SMALLER.get(task.id, {}), **place}
        for place in places
    ]
    return Sample(CATALOG, [CATALOG.prepare(reset) for reset in resets])


@cache
def served_schemas(url):
    with urlopen(f"{url}/schema") as answer:
        return {name: Draft202012Validator(schema) for name, schema in json.load(answer).items()}


def brief(task, **place):
    place |= SMALLER.get(task.id, {})
    return CATALOG.reset(task_id=task.id, **place).opening().observation["text"]


@pytest.mark.parametrize("check", CHECKS)
def test_passes_the_audit(task, check):
    finding = run_check(check, sample_of(task))
    assert finding.verdict == "pass", finding.detail


@pytest.mark.parametrize("prefixed", [False, True], ids=["root", "prefix"])
def test_matches_the_served_schemas(task, prefixed, server_url):
    schemas = served_schemas(f"{server_url}/{task.environment}" if prefixed else server_url)
    setup, script = sample_of(task).plays[0]
    episode = CATALOG.start(setup)
    for action in episode.solution():
        schemas["action"].validate(action)
    for step in run_script(episode, script):
        schemas["observation"].validate(step.observation)
        schemas["state"].validate(episode.state())


def test_a_server_plays_it_as_this_process_does(task, server_url):
    setup, script = sample_of(task).plays[0]
    expected = list(run_script(CATALOG.start(setup), script))
    with closing(open_game(CATALOG, server_url)) as game:
        played = [game.reset(setup.reset_arguments())]
        played += [game.step(action) for action in script[: len(expected) - 1]]
    assert played == expected


def test_splits_differ_and_a_plain_seed_draws_as_train_does(task):
    briefs = {split: brief(task, split=split, index=7) for split in task.splits}
    assert len(set(briefs.values())) == len(briefs)
    assert brief(task, seed=7) == briefs["train"]


def test_the_budget_ends_it_and_later_steps_change_nothing(task):
    episode = next(sample_of(task).episodes())
    steps = [episode.step({}) for _ in range(task.max_actions)]
    assert [step.done for step in steps] == [False] * (task.max_actions - 1) + [True]
    last = steps[-1].observation
    assert (last["truncated"], last["grade"]["outcome"]) == (True, 0)
    late = episode.step(next(sample_of(task).episodes()).solution()[0])
    assert (late.done, late.reward, late.observation["grade"]) == (True, 0, last["grade"])
