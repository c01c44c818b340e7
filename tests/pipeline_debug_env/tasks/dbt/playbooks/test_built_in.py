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
def sample(task_id):
    resets = ({"task_id": task_id, "split": s, "index": 3, "project": p} for s, p in PLACES)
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
    ("task_id", "check"),
    [
        *((task_id, "witness") for task_id in FAULT_COUNTS),
        ("dbt_medium", "symptoms"),
        ("dbt_small", "cheats"),
    ],
)
def test_passes_its_own_checks(task_id, check):
    finding = run_check(check, sample(task_id))
    assert finding.verdict == "pass", finding.detail


def test_a_witness_tells_the_right_sql_from_the_same_with_one_more_line():
    episode = CATALOG.reset(task_id="dbt_medium", split="transfer", index=59)
    looks = [x for x in episode.incident.witness() if x.action["action_type"] == "inspect_node"]

    def shows_right_sql():
        return [x.rules_out[0] in episode.step(x.action).observation["text"] for x in looks]

    assert not any(shows_right_sql())
    for edit in episode.solution()[:-1]:
        episode.step(edit)
    assert all(shows_right_sql())


def test_no_shortcut_mends_more_than_one_model():
    outcomes = shortcut_outcomes(sample("dbt_medium"))
    assert set(outcomes) == {"revert_recent_changes", "copy_another_seed", "trained_guesser"}
    assert max(outcomes["revert_recent_changes"] + outcomes["copy_another_seed"]) <= 0.25
    assert max(outcomes["trained_guesser"]) <= 0.5


def test_the_right_project_builds_and_passes_its_tests():
    for episode in sample("dbt_hard").episodes():
        for edit in episode.solution()[:-1]:
            episode.step(edit)
        seen = episode.step({"action_type": "run_tests"}).observation
        assert "0 failed, 0 did not run" in seen["last_action_result"]
        assert all(figure["reconciles"] for figure in seen["figures"])


def test_the_small_tasks_figures_are_next_to_its_fault():
    for episode in sample("dbt_small").episodes():
        opening, (fault,) = episode.opening().observation, episode.incident.faults
        (model,) = {figure["model"] for figure in opening["figures"]}
        assert fault.model in (model, *opening["graph"][model])


def test_racing_is_held_out():
    def project(**reset):
        return CATALOG.reset(task_id="dbt_small", **reset).incident.pack.project.name

    assert project(split="transfer", index=0) == "racing"
    assert {project(split="train", index=n) for n in range(6)} == {"flights", "retail"}
    with pytest.raises(UsageError, match="held out"):
        project(split="train", index=0, project="racing")
