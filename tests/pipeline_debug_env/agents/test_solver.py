import ast
from pathlib import Path

import pytest

from pipeline_debug_env import agents
from pipeline_debug_env.agents.solver.contracts import Contract
from pipeline_debug_env.agents.solver.phrases import UnknownWording
from pipeline_debug_env.dag.pipeline import Node, Pipeline, Table
from pipeline_debug_env.dag.runner import Run
from scripts.pipeline_rates import win_rates
from tests.pipeline_debug_env.playing import CATALOG, finish

# `train` draws from the same lists as `test`.
SPLITS = ("test", "transfer")


@pytest.mark.parametrize(
    ("task_id", "target", "episodes"),
    [
        ("pipeline_small", 0.95, 12),
        ("pipeline_medium", 0.95, 10),
        ("pipeline_large", 0.90, 4),
        ("pipeline_repair", 0.80, 5),
    ],
)
def test_the_solver_meets_its_target(task_id, target, episodes):
    rates = [win_rates(task_id, split, range(episodes), ["solver"])["solver"] for split in SPLITS]
    assert sum(rates) / len(rates) >= target


@pytest.mark.parametrize("max_actions", [1, 2, 3, 6])
def test_the_solver_submits_within_any_budget(max_actions):
    episode = CATALOG.reset(task_id="pipeline_medium", seed=0, max_actions=max_actions)
    finish(episode, "solver")
    assert episode.grade["submitted"] is not None


def test_no_agent_imports_what_makes_or_grades_an_episode():
    imported = {
        node.module.split(".")[1]
        for path in Path(agents.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pipeline_debug_env.")
    }
    assert imported == {"agents", "dag"}


def test_a_contract_is_read_as_sql():
    contract = Contract.read(
        "Any words.\n"
        "Input: all rows of `a` and `b`, stacked by column name.\n"
        "Match: `fees` on `kind` = `code`; rows with no match are kept.\n"
        "Keep: rows where `kind` is none of ('x, y', 'z').\n"
        "- `kind`: unchanged.\n"
        "- `net` (dollars, after fees): `cents`, divided by 100, minus `fees.fee` (1 if missing), "
        "plus 50 percent where `kind` is 'q'."
    )
    tables = {
        "a": Table(("kind", "cents"), [("p", 250), ("z", 1)]),
        "b": Table(("cents", "kind"), [(300, "q")]),
        "fees": Table(("code", "fee"), [("p", 2)]),
    }
    with Run(Pipeline(Node(name, "", ()) for name in tables), tables) as run:
        assert sorted(run.query(contract.sql())) == [("p", 0.5), ("q", 3.0)]
    assert set(contract.reads([])) == {("a", "kind"), ("b", "kind"), ("fees", "code")}


def test_wording_that_it_cannot_read_is_never_guessed():
    with pytest.raises(UnknownWording, match="rounded somehow"):
        Contract.read("Input: `a`.\n- `x`: `y`, rounded somehow.").sql()
