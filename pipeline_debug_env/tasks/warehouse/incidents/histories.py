"""Each node's past edits and runs. The runs are real: each past night is built."""

from dataclasses import replace

from pipeline_debug_env.dag.pipeline import History, PastRun, Pipeline, Table
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.incidents import timeline
from pipeline_debug_env.tasks.warehouse.incidents.breach import Breach, ModelBreach, corrupted
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_faults
from pipeline_debug_env.tasks.warehouse.incidents.scenario import Recipe, Scenario
from pipeline_debug_env.tasks.warehouse.incidents.timeline import RUN_DAYS, Edit
from pipeline_debug_env.tasks.warehouse.parts.builder import Spec
from pipeline_debug_env.tasks.warehouse.parts.calendar import TODAY
from pipeline_debug_env.tasks.warehouse.parts.models import Model
from pipeline_debug_env.tasks.warehouse.parts.sources import Source


def histories(recipe: Recipe, scenario: Scenario) -> dict[str, History]:
    rng = recipe.rng("history")
    warehouse = scenario.warehouse
    edits = timeline.edits(scenario, [all_faults(recipe.own)[name] for name in recipe.edits], rng)
    breaches = [scenario.root, *scenario.harmless]
    faulty = {each.node: each.faulty for each in breaches if isinstance(each, ModelBreach)}
    past_runs = [_past_runs(scenario, breaches, edits, day) for day in reversed(RUN_DAYS)]
    return {
        name: History(
            timeline.changes(
                faulty.get(name, spec) if isinstance(spec, Model) else None,
                edits.get(name),
                warehouse.calendar,
                rng,
            ),
            tuple(runs[name] for runs in past_runs),
        )
        for name, spec in warehouse.specs.items()
    }


def _past_runs(
    scenario: Scenario, breaches: list[Breach], edits: dict[str, Edit], day: int
) -> dict[str, PastRun]:
    """Builds the pipeline as it stood on that day, from the rows that had arrived by then."""
    specs, date = scenario.warehouse.specs, scenario.warehouse.calendar.day(day)
    pipeline = scenario.incident.pipeline
    if day == TODAY:
        with Run(pipeline, scenario.snapshot) as run:
            return {
                name: _facts(run, spec, date, name in scenario.retries)
                for name, spec in specs.items()
            }
    sources = {**scenario.sources, **corrupted(scenario.sources, breaches)}
    # Today's declared columns do not bind earlier versions, so only today's crashes are replayed.
    crashing = scenario.symptom.crashes
    if crashing and edits[scenario.root.node].day > day:
        crashing = {}
    nodes = {
        node.name: replace(node, enforced=node.enforced and node.name in crashing)
        for node in pipeline
    }
    for name, edit in edits.items():
        if edit.day > day and isinstance(edit.before, Model):
            nodes[name] = replace(nodes[name], sql=edit.before.sql())
        elif edit.day > day and callable(edit.before):
            sources[name] = edit.before(scenario.sources[name])
    arrived = {
        name: _arrived_by(date, spec, sources[name])
        for name, spec in specs.items()
        if isinstance(spec, Source)
    }
    with Run(Pipeline(nodes.values()), arrived) as run:
        return {name: _facts(run, spec, date, retried=False) for name, spec in specs.items()}


def _arrived_by(date: str, source: Source, table: Table) -> Table:
    rows = table.rows
    for at in map(source.fields.index, source.with_role("loaded")):
        rows = [row for row in rows if str(row[at]) <= date]
    return Table(table.columns, rows)


def _facts(run: Run, spec: Spec, date: str, retried: bool) -> PastRun:
    if not run.built(spec.name):
        return PastRun(date, "failed" if spec.name in run.errors else "skipped", None, {})
    if isinstance(spec, Source):
        names = [field.name for field in spec.with_role("measure") if field.type != "TEXT"]
        actual = run.columns(spec.name)
        names = [name for name in names if name in actual]
    else:
        names = [column.name for column in spec.columns if column.type != "TEXT"]
    selected = ", ".join(["count(*)", *(f"round(avg({name}), 2)" for name in names)])
    ((count, *values),) = run.query(f"select {selected} from {spec.name}")
    means = {
        name: float(mean) for name, mean in zip(names, values, strict=True) if mean is not None
    }
    return PastRun(date, "ok after 1 retry" if retried else "ok", int(count or 0), means)
