import hashlib
import pickle
import random
from functools import cache

import pytest

from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.reconcile.brief import brief
from data_cleaning_env.tasks.reconcile.family import FAMILY
from data_cleaning_env.tasks.reconcile.faults.kinds import KINDS
from data_cleaning_env.tasks.reconcile.model import CleanData
from data_cleaning_env.tasks.reconcile.tasks import DOMAINS
from dataops_core.agent import Oracle, play
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.datasets import load
from dataops_core.errors import UsageError
from tests.support.shop_ledger import SCHEMA

CATALOG = Catalog([SPEC])
# Version 1's index 0 of each data set, at the default size.
DIGESTS = {
    "flights": "6f775d13a24f9241",
    "retail": "695d14140231ff1b",
    "racing": "2a7b8fb7b3b58631",
}
each_domain = pytest.mark.parametrize("domain", DOMAINS)


@cache
def snapshot(domain):
    split = "transfer" if domain == "racing" else "test"
    return pickle.dumps(CATALOG.reset(task_id="reconcile", split=split, index=0, domain=domain))


def start(domain):
    return pickle.loads(snapshot(domain))


@each_domain
def test_a_seed_keeps_its_episode(domain):
    episode = start(domain)
    instance, grade = episode.instance, episode.step({"action_type": "submit"}).observation["grade"]
    text = repr((instance.brief, instance.tables, instance.solution, grade))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[domain]
    assert grade["outcome"] == 0


@each_domain
def test_the_oracle_and_the_blind_solver_reach_1(domain):
    episode = start(domain)
    assert played_outcome(episode, Oracle(episode)) == 1
    assert played_outcome(start(domain), FAMILY.agents["solver"]()) == 1


@pytest.mark.parametrize("name", FAMILY.shortcuts)
def test_a_shortcut_runs_and_does_harm(name):
    """One that failed or changed nothing would pass the audit for no reason."""
    domain = "retail" if name in ("key_dedupe", "merge_all") else "flights"
    steps = [step for _, step in play(start(domain), FAMILY.shortcuts[name]())]
    assert not any(step.was_invalid for step in steps)
    assert steps[-1].observation["grade"]["false_positives"]


def test_another_seeds_solution_runs_and_earns_nothing():
    episode = CATALOG.reset(task_id="reconcile", seed=0, rows=300)
    steps = [step for _, step in play(episode, FAMILY.informed_shortcuts["another_seed"](episode))]
    grade = steps[-1].observation["grade"]
    assert (grade["outcome"], grade["false_positives"] > 0) == (0, True)


@each_domain
def test_the_brief_names_no_kind(domain):
    text = start(domain).opening().observation["text"]
    assert [kind for kind in KINDS if kind in text] == []


def test_briefs_are_worded_by_seed():
    data = CleanData(schema=SCHEMA, rows=[])
    assert len({brief(data, random.Random(seed)) for seed in range(20)}) > 15


def test_racing_shows_no_real_name_or_date():
    rows = start("racing").instance.tables[0].rows
    shown = {str(value).lower() for row in rows for value in row if isinstance(value, str)}
    real = {
        value for name in ("races", "results") for row in load("f1db", name).rows for value in row
    }
    assert shown.isdisjoint(real)


@pytest.mark.parametrize(
    ("reset", "message"),
    [
        ({"split": "test", "index": 0, "domain": "racing"}, "held out for the transfer split"),
        ({"seed": 0, "domain": "boats"}, "Valid: flights, retail, racing"),
        ({"seed": 0, "domain": "racing", "rows": 7000}, "6000 or less"),
        ({"seed": 0, "rows": 10}, "rows"),
    ],
)
def test_a_wrong_option_is_named(reset, message):
    with pytest.raises(UsageError, match=message):
        CATALOG.reset(task_id="reconcile", **reset)
