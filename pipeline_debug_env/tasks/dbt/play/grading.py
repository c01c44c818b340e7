"""Grades a project by behaviour: each edited model runs on right inputs, on every load.

If every model is right on right inputs, the whole project is. Judging them one by one keeps a
fault from spoiling the credit for another, and an offsetting change downstream is simply damage.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations

from dataops_core.engines.duckdb import BuildError, Difference, Runaway, Table, difference, engine
from dataops_core.engines.quoting import quote_name
from dataops_core.errors import InvalidAction
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.incident import Fault, Incident, diff
from pipeline_debug_env.tasks.dbt.play.limits import GRADING_SECONDS
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

UNSEEN = "on rows that you have not seen"

_FAILS = "it does not build"
_RUNS_AWAY = "it needs too much time or memory"
_NO_ROWS = (_FAILS, _RUNS_AWAY)


@dataclass(frozen=True)
class _Run:
    """A model's SQL on one load."""

    healthy: Warehouse
    table: Table
    problem: Difference | None


def grade(incident: Incident, current: Mapping[str, str]) -> Json:
    """`current` has the SQL of each model that is faulty or was edited."""
    planted = incident.faulty_sql()
    edited = {model: sql for model, sql in current.items() if sql != planted.get(model)}
    runs: dict[str, list[_Run]] = {}
    for number in range(len(incident.loads) if edited else 0):
        for model, run in _runs(incident, incident.healthy(number), edited).items():
            runs.setdefault(model, []).append(run)
    problems = {model: _reason(each) for model, each in runs.items()}
    mended = [
        fault
        for model in planted
        if model in edited
        for fault in _mended(incident, model, runs[model])
    ]
    # What is still wrong in a model with a mended fault is just its other faults' doing.
    explained = {fault.model for fault in mended}
    damaged = [
        {"model": model, "reason": reason}
        for model, reason in sorted(problems.items())
        if reason and model not in explained
        if model not in planted or _is_worse(planted[model], model, runs[model])
    ]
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


def _runs(incident: Incident, healthy: Warehouse, edited: Mapping[str, str]) -> dict[str, _Run]:
    """The edited models, and any that reads a right one whose columns are not quite the same."""
    project = healthy.with_sql(edited)
    reshaped: dict[str, Table] = {}
    runs = {}
    order = TopologicalSorter({model: project.parents(model) for model in project.sql})
    for model in order.static_order():
        parents = project.parents(model)
        if model not in edited and reshaped.keys().isdisjoint(parents):
            continue
        inputs = {name: reshaped.get(name) or healthy[name] for name in parents}
        table = Table.query(project.sql[model], inputs)
        table = table.as_hidden() if healthy[model].hidden else table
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
    except Runaway:
        return Difference(_RUNS_AWAY, everything)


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
    if len(faults) == 1 or any(run.problem and run.problem.reason in _NO_ROWS for run in runs):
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
    except InvalidAction:
        return False


def _is_worse(planted: str, model: str, runs: Sequence[_Run]) -> bool:
    """Whether a faulty model now has a wrong column that its faults had left alone."""
    spoiled = _spoiled(planted, model, runs)
    return any(run.problem and not run.problem.columns <= spoiled for run in runs)


def _spoiled(sql: str, model: str, runs: Sequence[_Run]) -> set[str]:
    """The model's columns that this SQL gets wrong, on any load."""
    problems = (_problem(run.healthy[model], run.healthy.query(sql)) for run in runs)
    return {column for problem in problems if problem for column in problem.columns}


def _fails(table: Table) -> bool:
    try:
        engine().shape(table)
    except InvalidAction:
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
    return " | ".join(parts)
