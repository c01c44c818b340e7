"""A breach: one fault, placed in one node."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import unified_diff
from itertools import islice
from random import Random

from dataops_core import seeding
from pipeline_debug_env.dag.pipeline import Node, Sources, Table
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.fault import Fault, SourceFault, TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import Spec, Specs
from pipeline_debug_env.tasks.warehouse.parts.models import Model
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


@dataclass(frozen=True, slots=True)
class ModelBreach:
    kind: str
    summary: str
    healthy: Model
    faulty: Model

    @property
    def node(self) -> str:
        return self.healthy.name

    def explanation(self) -> str:
        lines = diff_lines(self.healthy, self.faulty)
        right, wrong = (
            " and ".join(f"`{line[2:].rstrip(',')}`" for line in lines if line[0] == sign)
            for sign in "-+"
        )
        detail = f"has {wrong} instead of {right}" if right else f"should not have {wrong}"
        return f"{self.node} {self.summary}: its SQL {detail if wrong else f'lacks {right}'}."


@dataclass(frozen=True, slots=True)
class SourceBreach:
    kind: str
    summary: str
    node: str
    # Gives the same result for the same rows.
    corrupt: Callable[[Table], Table]

    def explanation(self) -> str:
        return f"{self.node} {self.summary}."


Breach = ModelBreach | SourceBreach


def source_breach(
    kind: str, fault: SourceFault, source: Source, field: Field, rng: Random
) -> SourceBreach:
    seed = rng.getrandbits(64)

    def corrupt(table: Table) -> Table:
        return fault.corrupt(table, source, field, seeding.stream(seed))

    return SourceBreach(kind, fault.summary.format(column=field.name), source.name, corrupt)


def breaches(
    spec: Spec, specs: Specs, faults: Mapping[str, Fault], rng: Random
) -> Iterator[Breach]:
    """One way of placing each fault that the node can have, in a random order."""
    for kind in sorted(faults, key=lambda name: rng.random() / faults[name].weight):
        fault = faults[kind]
        if isinstance(spec, Source) and isinstance(fault, SourceFault):
            if targets := fault.targets(spec):
                yield source_breach(kind, fault, spec, rng.choice(targets), rng)
        elif isinstance(spec, Model) and isinstance(fault, TransformFault):
            variants = list(fault.variants(spec, specs))
            if variants:
                yield ModelBreach(kind, fault.summary, spec, rng.choice(variants))


def corrupted(sources: Sources, placed: Iterable[Breach]) -> dict[str, Table]:
    """The rows of those sources that are breached."""
    return {
        each.node: each.corrupt(sources[each.node])
        for each in placed
        if isinstance(each, SourceBreach)
    }


def commit(run: Run, sources: Sources, placed: list[Breach]) -> None:
    """Rebuilds the run with these breaches. A breached model keeps its healthy contract."""
    nodes = [
        replace(run.pipeline[each.node], sql=each.faulty.sql())
        for each in placed
        if isinstance(each, ModelBreach)
    ]
    run.apply(nodes, corrupted(sources, placed))


def undoing(breach: Breach, sources: Sources) -> tuple[list[Node], Sources]:
    """What to give a run in order to take the breach out."""
    if isinstance(breach, ModelBreach):
        return [breach.healthy.node()], {}
    return [], {breach.node: sources[breach.node]}


def diff_lines(before: Model, after: Model) -> list[str]:
    """The lines of SQL that an edit takes out and puts in, each after "- " or "+ "."""
    old, new = ([line.strip() for line in model.sql().splitlines()] for model in (before, after))
    lines = unified_diff(old, new, n=0, lineterm="")
    return [f"{line[0]} {line[1:]}" for line in islice(lines, 2, None) if line[0] != "@"]
