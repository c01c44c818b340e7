"""Stages an incident: plans a warehouse, breaks one node, adds decoys and verifies the result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from random import Random

from pipeline_debug_env.dag.pipeline import DataTest, Incident, Node, Pipeline, Sources
from pipeline_debug_env.dag.runner import Run, Snapshot
from pipeline_debug_env.grading.judge import same_rows
from pipeline_debug_env.tasks.warehouse.fault import SourceFault
from pipeline_debug_env.tasks.warehouse.incidents import decoys
from pipeline_debug_env.tasks.warehouse.incidents.breach import (
    Breach,
    breaches,
    commit,
    corrupted,
    undoing,
)
from pipeline_debug_env.tasks.warehouse.incidents.data_tests import upheld_tests
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_domains, all_faults
from pipeline_debug_env.tasks.warehouse.incidents.symptom import (
    Figures,
    Symptom,
    error_log,
    figures,
    symptom_of,
)
from pipeline_debug_env.tasks.warehouse.parts.builder import Spec, Warehouse
from pipeline_debug_env.tasks.warehouse.parts.sources import Source
from pipeline_debug_env.tasks.warehouse.planning.planner import plan

# The rarest request, `wrong_grain` in the smallest warehouse, is met by about 1 attempt in 200.
_MAX_ATTEMPTS = 20_000
_TRIES_PER_NODE = 5
_UNSEEN_LOADS_CHECKED = 2


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that decides a scenario. Unlike a scenario, it pickles."""

    rng: Callable[[str], Random]
    domains: tuple[str, ...]
    faults: tuple[str, ...]
    # The kinds whose shapes the harmless edits in histories have.
    edits: tuple[str, ...]
    nodes: tuple[int, int]
    decoys: int
    repair: bool = False
    # A plug-in's modules, in which names are looked up too.
    own: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Scenario:
    warehouse: Warehouse
    # The rows as their senders should have sent them.
    sources: Sources
    root: Breach
    harmless: list[Breach]
    retries: dict[str, str]
    symptom: Symptom
    incident: Incident
    snapshot: Snapshot


def build_scenario(recipe: Recipe) -> Scenario:
    for attempt in range(_MAX_ATTEMPTS):
        rng = recipe.rng(f"attempt {attempt}")
        domain = all_domains(recipe.own)[rng.choice(recipe.domains)]
        warehouse = plan(domain, rng.randint(*recipe.nodes), rng)
        if _can_show_any(recipe, warehouse) and (scenario := _attempt(recipe, warehouse, rng)):
            return scenario
    raise RuntimeError(f"No warehouse showed any of these faults: {', '.join(recipe.faults)}")


def load(warehouse: Warehouse, rng: Random) -> Sources:
    specs = warehouse.specs.values()
    return {spec.name: spec.load(rng) for spec in specs if isinstance(spec, Source)}


def unseen_load(
    recipe: Recipe, warehouse: Warehouse, harmless: list[Breach], number: int
) -> Sources:
    sources = load(warehouse, recipe.rng(f"unseen {number}"))
    return {**sources, **corrupted(sources, harmless)}


def healthy_pipeline(warehouse: Warehouse) -> Pipeline:
    return Pipeline(spec.node() for spec in warehouse.specs.values())


def _can_show_any(recipe: Recipe, warehouse: Warehouse) -> bool:
    faults = (all_faults(recipe.own)[name] for name in recipe.faults)
    return any(isinstance(each, SourceFault) or each.can_show(warehouse.specs) for each in faults)


def _candidates(recipe: Recipe, warehouse: Warehouse, rng: Random) -> Iterator[Breach]:
    """The node is drawn first and its fault second, so that no depth or layer is favoured."""
    faults = {name: all_faults(recipe.own)[name] for name in recipe.faults}
    *specs, _output = warehouse.specs.values()
    for spec in rng.sample(specs, len(specs)):
        yield from islice(breaches(spec, warehouse.specs, faults, rng), _TRIES_PER_NODE)


def _attempt(recipe: Recipe, warehouse: Warehouse, rng: Random) -> Scenario | None:
    candidates = _candidates(recipe, warehouse, rng)
    first = next(candidates, None)
    if first is None:
        return None
    sources = load(warehouse, rng)
    with Run(healthy_pipeline(warehouse), sources) as run:
        if run.errors:
            raise RuntimeError(f"A healthy warehouse did not build: {run.errors}")
        ledger = figures(run, warehouse)
        for root in chain([first], candidates):
            commit(run, sources, [root])
            if symptom_of(run, warehouse, ledger) and (
                not recipe.repair or _shows_on_unseen_rows(recipe, warehouse, run.pipeline, root)
            ):
                return _with_decoys(recipe, warehouse, sources, ledger, root, run, rng)
            run.apply(*undoing(root, sources))
    return None


def _shows_on_unseen_rows(
    recipe: Recipe, warehouse: Warehouse, broken: Pipeline, root: Breach
) -> bool:
    for number in range(_UNSEEN_LOADS_CHECKED):
        sources = unseen_load(recipe, warehouse, [], number)
        with Run(broken, sources) as run:
            wrong = None if run.errors else run.table(broken.output)
            run.apply(*undoing(root, sources))
            if not same_rows(run.table(broken.output), wrong):
                return True
    return False


def _with_decoys(
    recipe: Recipe,
    warehouse: Warehouse,
    sources: Sources,
    ledger: Figures,
    root: Breach,
    run: Run,
    rng: Random,
) -> Scenario | None:
    """Adds the decoys to a broken run. Gives None unless the root alone explains the symptom."""
    wanted = decoys.share_out(recipe.decoys, rng)
    harmless = decoys.harmless_breaches(warehouse.specs, root.node, wanted, rng)
    commit(run, sources, harmless)
    symptom = symptom_of(run, warehouse, ledger)
    if symptom is None:
        return None
    for decoy in harmless:
        with run.variant(*undoing(decoy, sources)):
            if symptom_of(run, warehouse, ledger) != symptom:
                return None
    built = [name for name in warehouse.specs if run.built(name)]
    retries = decoys.retries(built, wanted[decoys.RETRY], rng)
    with run.variant(*undoing(root, sources)):
        if symptom_of(run, warehouse, ledger):
            return None
        # Old failures stand in for the decoys that this warehouse has no place for.
        count = recipe.decoys - len(harmless) - len(retries)
        old_failures = decoys.old_failures(warehouse, run, built, count, rng)
    run.pipeline = Pipeline(
        _tested(node, warehouse.specs[node.name], old_failures.get(node.name), rng)
        for node in run.pipeline
    )
    log = error_log(run, warehouse, symptom, retries)
    incident = Incident(run.pipeline, log, root.node, root.kind, root.explanation())
    return Scenario(warehouse, sources, root, harmless, retries, symptom, incident, run.snapshot())


def _tested(node: Node, spec: Spec, old_failure: DataTest | None, rng: Random) -> Node:
    """In the order of their names, so that an old failure does not stand out by its place."""
    tests = {test.name: test for test in (*upheld_tests(spec, rng), old_failure) if test}
    return replace(node, tests=tuple(tests[name] for name in sorted(tests)))
