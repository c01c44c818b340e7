"""The built-in tasks, played. The conformance tests have the checks that every task gets."""

import hashlib
import json
from functools import cache

import pytest

from dataops_core.audit.sample import Sample
from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.audit.checks import run_check
from dataops_env.evaluation.audit.rewards import shortcut_outcomes
from pipeline_debug_env.tasks.dbt import tasks
from pipeline_debug_env.tasks.dbt.incident import Checks
from pipeline_debug_env.tasks.dbt.play.status import Status
from pipeline_debug_env.tasks.dbt.tasks import FAULT_COUNTS

CATALOG = build_catalog()
PLACES = (("train", "flights"), ("test", "retail"), ("transfer", "racing"))
# A change here needs a new version of the task.
DIGESTS = {
    "dbt_small": "0fd4267ed69282ed",
    "dbt_medium": "1465ce9bad57003f",
    "dbt_hard": "70a0dce5c083e9ce",
}


@cache
def sample(task_id, project=None):
    """An episode of each project, or of one. The slow checks take a project each."""
    places = [(split, each) for split, each in PLACES if project in (None, each)]
    resets = ({"task_id": task_id, "split": s, "index": 3, "project": p} for s, p in places)
    return Sample(CATALOG, [CATALOG.prepare(reset) for reset in resets])


@pytest.mark.parametrize("task_id", FAULT_COUNTS)
def test_a_seed_keeps_its_episode(task_id):
    looks = [{"action_type": "view_history"}, {"action_type": "read_doc", "doc": "notices"}]
    seen = [
        [each.opening().observation, each.solution(), *(each.step(x).observation for x in looks)]
        for each in sample(task_id).episodes()
    ]
    assert hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16] == DIGESTS[task_id]


@pytest.mark.parametrize(
    ("task_id", "check", "project"),
    [
        ("dbt_small", "witness", None),
        ("dbt_medium", "witness", None),
        ("dbt_hard", "witness", "retail"),
        ("dbt_medium", "symptoms", "racing"),
        ("dbt_small", "cheats", "flights"),
    ],
)
def test_passes_its_own_checks(task_id, check, project):
    finding = run_check(check, sample(task_id, project))
    assert finding.verdict == "pass", finding.detail


def test_a_witness_tells_the_right_sql_from_the_same_with_one_more_line():
    episode = CATALOG.reset(task_id="dbt_medium", split="transfer", index=59)
    (edit,) = (x for x in episode.solution()[:-1] if episode.sql[x["node"]].startswith(x["sql"]))
    look = {"action_type": "inspect_node", "node": edit["node"]}
    (evidence,) = (each for each in episode.incident.witness() if each.action == look)
    assert evidence.rules_out[0] not in episode.step(look).observation["text"]
    episode.step(edit)
    assert evidence.rules_out[0] in episode.step(look).observation["text"]


def test_no_shortcut_mends_more_than_one_model():
    outcomes = shortcut_outcomes(sample("dbt_medium", "retail"))
    assert set(outcomes) == {"revert_recent_changes", "copy_another_seed", "trained_guesser"}
    assert max(outcomes["revert_recent_changes"] + outcomes["copy_another_seed"]) <= 0.25
    assert max(outcomes["trained_guesser"]) <= 0.5


def test_the_right_project_builds_and_passes_its_tests():
    for episode in sample("dbt_hard").episodes():
        right, tests = episode.incident.healthy(), episode.incident.pack.project.tests
        status = Status.of(Checks(tuple(right.sql), tests), right, right)
        assert (status.errors, {each["failures"] for each in status.tests}) == ({}, {0})


def test_the_small_tasks_figures_are_next_to_its_fault():
    for episode in sample("dbt_small").episodes():
        opening, (fault,) = episode.opening().observation, episode.incident.faults
        (model,) = {figure["model"] for figure in opening["figures"]}
        assert fault.model in (model, *opening["graph"][model])


def test_racing_is_held_out(monkeypatch):
    incident, packs = next(sample("dbt_small").episodes()).incident, []
    monkeypatch.setattr(tasks, "draw", lambda pack, *rest: packs.append(pack) or incident)

    def project(**reset):
        CATALOG.reset(task_id="dbt_small", **reset)
        return packs.pop().project.name

    assert project(split="transfer", index=0) == "racing"
    assert {project(split="train", index=n) for n in range(6)} == {"flights", "retail"}
    with pytest.raises(UsageError, match="held out"):
        project(split="train", index=0, project="racing")
