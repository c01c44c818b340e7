"""Draws an incident from the faults that the import of a project verified."""

import random
from collections.abc import Sequence
from dataclasses import replace

from dataops_core.engines.duckdb import difference, engine
from dataops_core.errors import InvalidAction, UsageError
from pipeline_debug_env.tasks.dbt.incident import Checks, Fault, Incident, Load
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest, Figure, Mutation
from pipeline_debug_env.tasks.dbt.pack.file import Pack
from pipeline_debug_env.tasks.dbt.play.status import Status

MOST_FAULTS = 8

# The grade tries every subset of a model's faults.
_MOST_IN_A_MODEL = 3
_ATTEMPTS = 20


def drawn_fault_count(rng: random.Random) -> int:
    """One fault is the likeliest, as in real incidents."""
    counts = range(1, MOST_FAULTS + 1)
    return rng.choices(counts, [1 / count for count in counts])[0]


def plant(pack: Pack, rng: random.Random, fault_count: int | None) -> Incident:
    """With no count given, a project that has too little room for the drawn one gets fewer."""
    engine().remember(pack.project.results)
    wanted = fault_count or drawn_fault_count(rng)
    healthy = Incident(pack, tuple(Load(n, hidden=n > 0) for n in range(pack.project.loads)))
    most = 0
    for _ in range(_ATTEMPTS):
        mutations = _mutations(healthy, rng, wanted)
        most = max(most, len(mutations))
        if len(mutations) == wanted or (mutations and not fault_count):
            incident = _incident(healthy, mutations)
            # Faults in different models can cancel, and an incident must have a symptom.
            if not Status.of_symptom(incident).is_fine:
                return incident
    raise UsageError(f"This project has no room for fault_count={wanted}. It took {most} at most.")


def as_fault(mutation: Mutation) -> Fault:
    return Fault(mutation.kind, mutation.model, mutation.splices)


def _mutations(healthy: Incident, rng: random.Random, count: int) -> list[Mutation]:
    """The kinds are equally likely, and take turns. A model with no fault yet comes first."""
    by_kind: dict[str, list[Mutation]] = {}
    for mutation in healthy.pack.project.mutations:
        by_kind.setdefault(mutation.kind, []).append(mutation)
    chosen: list[Mutation] = []
    for kind in rng.sample(list(by_kind), len(by_kind)) * count:
        if len(chosen) == count:
            break
        used = {each.model for each in chosen}
        candidates = rng.sample(by_kind[kind], len(by_kind[kind]))
        candidates.sort(key=lambda each: each.model in used)
        fitting = (each for each in candidates if _fits(healthy, each, chosen))
        chosen += filter(None, [next(fitting, None)])
    return chosen


def _fits(healthy: Incident, mutation: Mutation, chosen: Sequence[Mutation]) -> bool:
    """Faults that share a model must leave it wrong, and must not break it only together."""
    others = [each for each in chosen if each.model == mutation.model]
    if not others:
        return True
    spans = [splice for each in others for splice in each.splices]
    if len(others) == _MOST_IN_A_MODEL or any(
        a.overlaps(b) for a in spans for b in mutation.splices
    ):
        return False
    together = [*others, mutation]
    warehouse = healthy.healthy()
    try:
        faulty = warehouse.query(healthy.sql(mutation.model, map(as_fault, together)))
        fails = any(each.failed_model == mutation.model for each in together)
        return fails or difference(warehouse[mutation.model], faulty) is not None
    except InvalidAction:
        return False


def symptom_of(mutation: Mutation, tests: Sequence[DataTest], figures: Sequence[Figure]) -> Checks:
    return Checks(
        (mutation.failed_model,) if mutation.failed_model else (),
        tuple(tests[at] for at in mutation.failed_tests),
        tuple(figures[at] for at in mutation.figures),
    )


def _incident(healthy: Incident, mutations: Sequence[Mutation]) -> Incident:
    project, warehouse = healthy.pack.project, healthy.healthy()
    symptoms = [symptom_of(each, project.tests, project.figures) for each in mutations]

    def faults_behind(symptom: Checks) -> int:
        upstream = warehouse.upstream(symptom.nodes)
        return sum(each.model in upstream for each in mutations)

    figures = {figure for symptom in symptoms for figure in symptom.figures}
    return replace(
        healthy,
        faults=tuple(map(as_fault, mutations)),
        # The pack knows what a fault shows alone, so that symptom needs no build.
        symptom=min(symptoms, key=faults_behind),
        figures=tuple(sorted(figures, key=lambda figure: (figure.model, figure.label))),
        introduction=(
            f"You are on call for the dbt project {project.name}. Its last signed-off behaviour is "
            "the reference, quirks included: mend what has broken since, and improve nothing else. "
            f"The run of {project.run_date} raised the alarm below. More may be wrong: run_tests "
            "gives every failure and every audited figure."
        ),
    )
