"""Staging scenarios in tests, and reading their contracts as the solver does."""

from dataclasses import replace
from functools import cache

from pipeline_debug_env.agents.solver.checks import breaches_query
from pipeline_debug_env.agents.solver.contracts import Contract
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.incidents.scenario import build_scenario
from pipeline_debug_env.tasks.warehouse.tasks import recipe_for
from tests.pipeline_debug_env.playing import CATALOG


def recipe(task="medium", **reset):
    return recipe_for(CATALOG.prepare({"task_id": f"pipeline_{task}", **reset}))


@cache
def scenario(task="medium", **reset):
    return build_scenario(recipe(task, **reset))


@cache
def with_fault(kind, seed):
    """By name, and not through the options, so that a fault that no version lists is tested."""
    return build_scenario(replace(recipe(seed=seed, decoys=0), faults=(kind,)))


def tonight(staged):
    return Run(staged.incident.pipeline, staged.snapshot)


def breaches_seen(run):
    """By node, what breaks its contract. Only the contracts' words and the rows are read."""
    seen = {}
    for node in run.pipeline:
        if not run.built(node.name):
            continue
        contract = Contract.read(node.contract)
        broken = set(contract.columns) - set(run.columns(node.name))
        if not broken:
            ((_, names),) = run.query(breaches_query({node.name: contract}))
            broken = set(names.split())
        if broken:
            seen[node.name] = broken
    return seen
