"""Tasks built from a plug-in's own corruption, fault or domain."""

import pickle
import sys
from dataclasses import replace
from importlib import import_module
from types import ModuleType

import pytest

from data_cleaning_env.plugins import generated_task
from data_cleaning_env.tasks.generated.discovery import corruptions
from dataops_core.audit.sample import played_outcome
from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from pipeline_debug_env.plugins import warehouse_task
from pipeline_debug_env.tasks.warehouse.domains import retail
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_faults
from tests.support.servers import ROOT

ABOUT = {"id": "mine", "name": "Mine", "description": "Mine."}


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "plugin")
    return lambda name: import_module(f"dataops_example.{name}")


@pytest.fixture
def module(monkeypatch):
    def make(name, **attributes):
        made = ModuleType(name)
        vars(made).update(attributes)
        monkeypatch.setitem(sys.modules, name, made)
        return made

    return make


def solved(task, seed):
    """The oracle's episode, of a task that has been to a worker."""
    catalog = build_catalog([pickle.loads(pickle.dumps(task))])
    episode = catalog.reset(task_id=task.id, seed=seed)
    assert played_outcome(episode, catalog.agent("oracle", episode.setup)) == 1
    return episode


def test_an_own_corruption_is_in_every_table_of_a_built_in_domain_and_in_no_other_task(example):
    task = generated_task(**ABOUT, corruptions=[example("footnote_marks"), "duplicate"])
    for seed in range(5):
        assert solved(task, seed).grade["by_kind"]["footnote_marks"]["errors"] > 0
    assert "footnote_marks" not in corruptions()


def test_an_own_cleaning_domain_takes_built_in_corruptions(example):
    task = generated_task(**ABOUT, domains=[example("library_loans")])
    assert "loan_no" in solved(task, 0).opening().observation["columns"]


@pytest.mark.parametrize("repair", [False, True])
def test_an_own_fault_is_planted_in_an_own_domain(example, module, repair):
    shop = module("shop", DOMAIN=replace(retail.DOMAIN, segment="shop_region"))
    task = warehouse_task(**ABOUT, faults=[example("missing_cap")], domains=[shop], repair=repair)
    assert solved(task, 0).grade["fault_type"] == "missing_cap"
    episode = pickle.loads(pickle.dumps(build_catalog([task]).reset(task_id="mine", seed=0)))
    output = episode.opening().observation["current_node"]
    step = episode.step({"action_type": "view_history", "node": output})
    assert (step.was_invalid, "shop_region" in step.observation["sql"]) == (False, True)
    assert "missing_cap" not in all_faults()


def test_a_wrong_part_is_refused_when_the_task_is_made(example, module):
    marks, loans = example("footnote_marks"), example("library_loans")
    for make, arguments, problem in [
        (generated_task, {"corruptions": ["nope"]}, "Unknown corruption 'nope'.*duplicate"),
        (generated_task, {"corruptions": [marks.CORRUPTION]}, "Give a module"),
        (generated_task, {"corruptions": [loans]}, "library_loans must define CORRUPTION"),
        (generated_task, {"corruptions": [marks, marks]}, "given twice"),
        (
            generated_task,
            {"corruptions": [module("alias", CORRUPTION=marks.CORRUPTION)]},
            "defined in its",
        ),
        (generated_task, {"corruptions": ["lost_zeros"], "domains": [loans]}, "None of the"),
        (generated_task, {"domains": []}, "at least one domain"),
        (generated_task, {"error_rate": 0.9}, "error_rate"),
        (warehouse_task, {"domains": [loans]}, "must define DOMAIN"),
        (warehouse_task, {"faults": ["duplicate_load"], "repair": True}, "no SQL to repair"),
        (warehouse_task, {"nodes": (2, 10)}, "nodes=2"),
        (warehouse_task, {"nodes": (20, 10)}, "the fewest and then"),
    ]:
        with pytest.raises(UsageError, match=problem):
            make(**ABOUT, **arguments)
