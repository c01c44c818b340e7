import hashlib
from contextlib import closing
from functools import cache

import pytest

from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.merge.family import FAMILY
from data_cleaning_env.tasks.merge.kinds import KINDS
from dataops_core.agent import play
from dataops_core.audit.sample import Sample, run_script
from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError
from dataops_env.evaluation.audit.checks import run_check

CATALOG = Catalog([SPEC])
RESETS = {
    "foods": {"task_id": "merge_small", "seed": 0, "domain": "foods"},
    "airports": {"task_id": "merge_small", "seed": 1, "domain": "airports"},
    "products": {"task_id": "merge_small", "split": "transfer", "index": 2},
    "hard": {"task_id": "merge_hard", "split": "test", "index": 0},
}


@cache
def instance(name):
    with closing(CATALOG.reset(**RESETS[name])) as episode:
        return episode.instance


def sample(*names):
    return Sample(CATALOG, [CATALOG.prepare(RESETS[name]) for name in names])


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("foods", "0ecf9379cde9"),
        ("airports", "db76d4e34ed8"),
        ("products", "db6d0e6ca949"),
        ("hard", "5dfbc31b98b2"),
    ],
)
def test_a_seed_keeps_its_episode(name, digest):
    """If this fails, register a new version of the task instead."""
    found = instance(name)
    kinds = [link.kind for links in found.grader.links.values() for link in links]
    content = repr((found.brief, found.tables, found.solution, kinds))
    assert hashlib.sha256(content.encode()).hexdigest()[:12] == digest


def test_the_solver_merges_each_data_set_from_what_it_sees():
    assert sample("foods", "airports", "products").outcomes(FAMILY.agents["solver"]) == [1, 1, 1]


def test_no_shortcut_pays():
    finding = run_check("shortcuts", sample("products"))
    assert finding.verdict == "pass", finding.detail


def test_every_statement_of_a_shortcut_runs():
    for agent in FAMILY.shortcuts.values():
        with closing(CATALOG.reset(**RESETS["foods"])) as episode:
            assert not any(step.was_invalid for _, step in play(episode, agent()))


def test_shaped_rewards_add_up_to_the_outcome():
    episode = CATALOG.reset(**RESETS["foods"], reward_mode="shaped")
    rewards = [step.reward or 0 for step in run_script(episode, episode.solution())]
    assert sum(rewards) == pytest.approx(1)
    assert sum(reward > 0 for reward in rewards) > 1


@pytest.mark.parametrize("name", RESETS)
def test_a_brief_names_none_of_its_kinds(name):
    assert not [kind for kind in KINDS if "_" in kind and kind in instance(name).brief.lower()]


def test_products_are_held_out():
    assert "product" in instance("products").brief
    with pytest.raises(UsageError, match="held out"):
        CATALOG.reset(task_id="merge_small", split="train", index=0, domain="products")


def test_a_local_habit_counts_only_its_own_rows():
    hard = instance("hard")
    origins = [
        cell.origin.split(",")[0].split()
        for cells in hard.grader.cells.values()
        for cell in cells
        if cell.kind.endswith("_by_clerk")
    ]
    assert origins
    explained = " ".join(text for kind, text in hard.grader.explanations.items() if "clerk" in kind)
    for source, number in origins:
        table = hard.table(source)
        assert f"by {table.rows[int(number) - 1][table.column_names.index('clerk')]}" in explained
