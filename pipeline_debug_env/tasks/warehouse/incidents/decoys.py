"""Decoys: things that are, or look, wrong but have no part in the incident."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from pipeline_debug_env.dag.pipeline import DataTest
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.fault import source_of, whole_table
from pipeline_debug_env.tasks.warehouse.faults import duplicate_load, required_nulls
from pipeline_debug_env.tasks.warehouse.incidents.breach import Breach, ModelBreach, source_breach
from pipeline_debug_env.tasks.warehouse.incidents.data_tests import outdated_test
from pipeline_debug_env.tasks.warehouse.parts.builder import Spec, Specs, Warehouse
from pipeline_debug_env.tasks.warehouse.parts.calendar import TODAY
from pipeline_debug_env.tasks.warehouse.parts.formulas import Aggregate, Formula, Ref, Translate
from pipeline_debug_env.tasks.warehouse.parts.models import Model
from pipeline_debug_env.tasks.warehouse.parts.sources import Source

SIDE_FAULT = "fault_in_another_column"
REMOVED_DUPLICATES = "duplicates_removed_later"
OLD_FAILURE = "test_failing_for_months"
RETRY = "retry_that_succeeded"
KINDS = {
    SIDE_FAULT: "A real fault, in a column that the reconciled figure does not depend on.",
    REMOVED_DUPLICATES: "A batch loaded twice, which a later model's pick of one row removes.",
    OLD_FAILURE: "A test of something that the contract no longer promises.",
    RETRY: "A node that failed once tonight, and built on its second attempt.",
}
MOST_DECOYS = 12

_TRANSIENT_ERRORS = (
    "connection reset by peer",
    "timed out waiting for a slot",
    "database is locked",
)


def share_out(count: int, rng: Random) -> Counter[str]:
    """How many decoys of each kind: as even as the count allows."""
    kinds = rng.sample(tuple(KINDS), len(KINDS))
    return Counter(kinds[place % len(kinds)] for place in range(count))


def harmless_breaches(specs: Specs, root: str, wanted: Counter[str], rng: Random) -> list[Breach]:
    """Real breaches of contracts. None is in the root or its inputs, so the root stays plain."""
    taken = {root, *specs[root].parents}
    placed: list[Breach] = []
    for kind, find in ((REMOVED_DUPLICATES, _removed_duplicates), (SIDE_FAULT, _side_faults)):
        goal = len(placed) + wanted[kind]
        for spec in rng.sample(tuple(specs.values()), len(specs)):
            if len(placed) == goal:
                break
            for breach, touched in find(spec, specs, rng):
                if taken.isdisjoint(touched):
                    taken.update(touched)
                    placed.append(breach)
    return placed


def _removed_duplicates(
    spec: Spec, specs: Specs, rng: Random
) -> Iterator[tuple[Breach, list[str]]]:
    if not (isinstance(spec, Model) and spec.pick and spec.pick.ranking == "row_number"):
        return
    touched = [spec.name]
    while isinstance(spec, Model):
        spec = specs[spec.inputs[0]]
        touched.append(spec.name)
    (key,) = whole_table(spec)
    yield source_breach(REMOVED_DUPLICATES, duplicate_load.FAULT, spec, key, rng), touched


def _side_faults(spec: Spec, specs: Specs, rng: Random) -> Iterator[tuple[Breach, list[str]]]:
    if isinstance(spec, Source):
        for label in spec.with_role("label"):
            yield source_breach(SIDE_FAULT, required_nulls.FAULT, spec, label, rng), [spec.name]
        return
    source = source_of(spec, specs)
    labels = [Ref(field.name) for field in source.with_role("label")] if source else []
    for name, formula in spec.formulas():
        if formula.head in labels:
            faulty = _untidied(formula)
        elif isinstance(formula.head, Aggregate) and formula.head.function == "max":
            faulty = replace(formula, head=replace(formula.head, function="sum"))
        else:
            continue
        summary = f"gets `{name}` wrong"
        yield ModelBreach(SIDE_FAULT, summary, spec, spec.computing(name, faulty)), [spec.name]


def _untidied(formula: Formula) -> Formula:
    """A label's formula, short of one code or of its change of case."""
    (step,) = formula.steps
    steps = (Translate(step.pairs[:-1]),) if isinstance(step, Translate) else ()
    return replace(formula, steps=steps)


def old_failures(
    warehouse: Warehouse, healthy: Run, among: list[str], count: int, rng: Random
) -> dict[str, DataTest]:
    """By node, tests that fail on the healthy run too."""
    tests: dict[str, DataTest] = {}
    for name in rng.sample(among, len(among)):
        if len(tests) == count:
            break
        if test := outdated_test(warehouse.specs[name], healthy, rng):
            since = warehouse.calendar.day(TODAY - rng.randint(60, 300))
            tests[name] = replace(test, note=f"failing since {since}")
    return tests


def retries(among: list[str], count: int, rng: Random) -> dict[str, str]:
    """By node, why its first attempt failed."""
    return {
        name: rng.choice(_TRANSIENT_ERRORS) for name in rng.sample(among, min(count, len(among)))
    }
