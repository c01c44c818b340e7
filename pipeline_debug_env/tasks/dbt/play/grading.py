"""Grades a project by behaviour: each edited model runs on right inputs, on every load.

If every model is right on right inputs, the whole project is. Judging them one by one keeps a
fault from spoiling the credit for another, and an offsetting change downstream is simply damage.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations

from dataops_core.clock import STOPPED_IN_GRADE
from dataops_core.engines.duckdb import BuildError, Difference, Runaway, Table, difference, engine
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.incident import Fault, Incident, diff
from pipeline_debug_env.tasks.dbt.play.limits import GRADING_SECONDS
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

UNSEEN = "on rows that you have not seen"

_FAILS = "it does not build"
_RUNS_AWAY = "given right inputs, it needs too much time or memory"


class _Stopped(Exception):
    """A limit stopped a statement in the grade of this model."""


@dataclass(frozen=True)
class _Run:
    """A model's SQL on one load."""

    healthy: Warehouse
    table: Table
    problem: Difference | None


def grade(incident: Incident, current: Mapping[str, str], stopped: Collection[str] = ()) -> Json:
    """`current` has the SQL of each model that is faulty or was edited.

    A model that meets a limit is damaged, and the grade starts again without running it. So the
    same `stopped` models give the same grade on any machine.
    """
    while True:
        try:
            return _grade(incident, current, stopped)
        except _Stopped as error:
            stopped = {*stopped, str(error)}


def stopped_models(grade: Json) -> list[str]:
    return [each["model"] for each in grade["damaged"] if each["reason"] == _RUNS_AWAY]


@contextmanager
def _grading(model: str) -> Iterator[None]:
    try:
        yield
    except Runaway:
        raise _Stopped(model) from None


def _grade(incident: Incident, current: Mapping[str, str], stopped: Collection[str]) -> Json:
    planted = incident.faulty_sql()
    edited = {model: sql for model, sql in current.items() if sql != planted.get(model)}
    runs: dict[str, list[_Run]] = {}
    for number in range(len(incident.loads) if edited else 0):
        for model, run in _runs(incident, incident.healthy(number), edited, stopped).items():
            runs.setdefault(model, []).append(run)
    problems = {model: _reason(each) for model, each in runs.items()}
    problems |= {model: _RUNS_AWAY for model in stopped if model in incident.pack.sql}
    mended, damaged = [], []
    for model, reason in sorted(problems.items()):
        if model in stopped:
            damaged.append({"model": model, "reason": reason})
            continue
        with _grading(model):
            own = _mended(incident, model, runs[model]) if model in edited else []
            mended += own
            # What is still wrong in a model with a mended fault is just its other faults' doing.
            if reason and not own and _is_worse(planted.get(model), model, runs[model]):
                damaged.append({"model": model, "reason": reason})
    faults = []
    for fault in incident.faults:
        reason = problems.get(fault.model) if fault.model in edited else "it was not edited"
        change = diff(incident.sql(fault.model, [fault]), incident.sql(fault.model), context=0)
        faults.append(
            {
                "model": fault.model,
                "kind": fault.kind,
                "mended": fault in mended,
                "reason": None if fault in mended else reason,
                "explanation": fault.explanation or f"{fault.kind.replace('_', ' ').capitalize()}.",
                "fix": change,
            }
        )
    outcome = max(0.0, (len(mended) - len(damaged)) / len(faults))
    return {"score": outcome, "outcome": outcome, "faults": faults, "damaged": damaged}


def _runs(
    incident: Incident, healthy: Warehouse, edited: Mapping[str, str], stopped: Collection[str]
) -> dict[str, _Run]:
    """The edited models, and any that reads a right one whose columns are not quite the same."""
    project = healthy.with_sql(edited)
    reshaped: dict[str, Table] = {}
    runs = {}
    order = TopologicalSorter({model: project.parents(model) for model in project.sql})
    for model in order.static_order():
        parents = project.parents(model)
        if model in stopped or (model not in edited and reshaped.keys().isdisjoint(parents)):
            continue
        inputs = {name: reshaped.get(name) or healthy[name] for name in parents}
        table = Table.query(project.sql[model], inputs)
        table = table.as_hidden() if healthy[model].hidden else table
        with _grading(model):
            problem = _problem(healthy[model], table)
            if incident.pack.nodes[model].read_only:
                problem = problem if _fails(table) else None
            elif not problem and _columns(table) != _columns(healthy[model]):
                reshaped[model] = table
        runs[model] = _Run(healthy, table, problem)
    return runs


def _problem(expected: Table, actual: Table) -> Difference | None:
    everything = frozenset(engine().shape(expected).columns)
    try:
        engine().prepare(actual)
        with engine().time_limit(GRADING_SECONDS):
            engine().shape(actual)
        return difference(expected, actual)
    except BuildError:
        # DuckDB's message could quote a hidden row.
        return Difference(_FAILS, everything)


def _reason(runs: Sequence[_Run]) -> str | None:
    for run in runs:
        if run.problem:
            unseen = any(each.hidden for each in run.healthy.sources.values())
            where = UNSEEN if unseen else "on today's rows"
            return f"given right inputs, {where} {run.problem.reason}"
    return None


def _mended(incident: Incident, model: str, runs: Sequence[_Run]) -> list[Fault]:
    """All of a right model's faults. Else the fewest whose mending explains its rows."""
    faults = [fault for fault in incident.faults if fault.model == model]
    if not any(run.problem for run in runs):
        return faults
    if len(faults) <= 1 or any(run.problem and run.problem.reason == _FAILS for run in runs):
        return []
    for count in range(len(faults)):
        for mended in combinations(faults, count):
            sql = incident.sql(model, [fault for fault in faults if fault not in mended])
            if all(_gives_the_same(sql, run) for run in runs):
                return list(mended)
    return _mended_in_other_columns(incident, faults, runs)


def _mended_in_other_columns(
    incident: Incident, faults: Sequence[Fault], runs: Sequence[_Run]
) -> list[Fault]:
    """A wrong try at one fault leaves the credit for those that spoiled other columns."""
    model = faults[0].model
    wrong = {column for run in runs if run.problem for column in run.problem.columns}
    spoiled = [_spoiled(incident.sql(model, [fault]), model, runs) for fault in faults]
    mended = [fault for fault, each in zip(faults, spoiled, strict=True) if not each & wrong]
    # A fault in the rows themselves spoils every column, and is no excuse for a destroyed one.
    width = len(_columns(runs[0].healthy[model]))
    excused = {column for each in spoiled if len(each) < width for column in each}
    if not mended or not wrong <= excused:
        return []
    for run in runs:
        right = run.healthy[model]
        kept = (quote_name(name) for name, _ in _columns(right) if name not in wrong)
        if _problem(Table.query(f"select {', '.join(kept)} from t", {"t": right}), run.table):
            return []
    return mended


def _gives_the_same(sql: str, run: _Run) -> bool:
    try:
        return _problem(run.healthy.query(sql), run.table) is None
    except BuildError:
        return False


def _is_worse(planted: str | None, model: str, runs: Sequence[_Run]) -> bool:
    """Whether a wrong model has a wrong column that its faults, if any, had left alone."""
    if planted is None:
        return True
    spoiled = _spoiled(planted, model, runs)
    return any(run.problem and not run.problem.columns <= spoiled for run in runs)


def _spoiled(sql: str, model: str, runs: Sequence[_Run]) -> set[str]:
    """The model's columns that this SQL gets wrong, on any load."""
    problems = (_problem(run.healthy[model], run.healthy.query(sql)) for run in runs)
    return {column for problem in problems if problem for column in problem.columns}


def _fails(table: Table) -> bool:
    try:
        engine().shape(table)
    except BuildError:
        return True
    return False


def _columns(table: Table) -> list[tuple[str, str]]:
    return list(engine().shape(table).columns.items())


def summary(grade: Json) -> str:
    mended = sum(fault["mended"] for fault in grade["faults"])
    parts = [f"Outcome: {grade['outcome']:.4g}", f"Mended: {mended} of {len(grade['faults'])}"]
    parts += [
        f"Not mended: {fault['model']} ({fault['kind']}): {fault['reason']}"
        for fault in grade["faults"]
        if not fault["mended"]
    ]
    parts += [f"Damaged: {each['model']}: {each['reason']}" for each in grade["damaged"]]
    stopped = ", ".join(stopped_models(grade))
    return " | ".join(parts) + (stopped and STOPPED_IN_GRADE + stopped)
