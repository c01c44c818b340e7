"""The edits that brought each node to where it is today, harmful and harmless alike.

Most nodes have one edit that mattered. For a breached node that edit is the breach. For any other
it is a change of requirements, with the shape of some fault, and it moved the figures as much.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from pipeline_debug_env.dag.pipeline import CodeChange, Table
from pipeline_debug_env.tasks.warehouse.fault import Fault, TransformFault, rewritten, source_of
from pipeline_debug_env.tasks.warehouse.faults import cents_for_dollars
from pipeline_debug_env.tasks.warehouse.incidents.breach import Breach, ModelBreach, diff_lines
from pipeline_debug_env.tasks.warehouse.incidents.scenario import Scenario
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.calendar import TODAY, Calendar
from pipeline_debug_env.tasks.warehouse.parts.formulas import Ref
from pipeline_debug_env.tasks.warehouse.parts.models import Model

RUN_DAYS = range(TODAY - 4, TODAY + 1)

_EDITED_SHARE = 0.7
_RECENT_SHARE = 0.4
_OLDEST_EDIT_DAYS = 120
_MODEL_MESSAGES = (
    "Align with the finance definition",
    "Simplify the query",
    "Follow the upstream change",
    "Address review comments",
    "Rework after the quarterly audit",
    "Fix an edge case",
    "Speed up the nightly build",
)
_SOURCE_MESSAGES = (
    "Move to the sender's new export",
    "Upgrade the connector",
    "Re-sync from the sender",
    "Move the load to the new scheduler",
)
_CHORES = (
    "Update the description",
    "Hand over to a new owner",
    "Tag for the nightly job",
    "Grant read access",
)


@dataclass(frozen=True, slots=True)
class Edit:
    day: int
    # The model before the edit or, for a source, what its healthy rows were like before it.
    before: Model | Callable[[Table], Table]


def edits(scenario: Scenario, faults: list[Fault], rng: Random) -> dict[str, Edit]:
    """By node, the last edit that changed its rows."""
    specs = scenario.warehouse.specs
    breached = {each.node: each for each in (scenario.root, *scenario.harmless)}
    found: dict[str, Edit] = {}
    for name, spec in specs.items():
        day = _draw_day(rng)
        # A failing build is not left for long.
        crashed = name == scenario.root.node and scenario.symptom.crashes
        if not crashed and rng.random() >= _EDITED_SHARE:
            continue
        if name in breached:
            found[name] = Edit(
                rng.choice(RUN_DAYS[1:]) if crashed else day, _before_breach(breached[name])
            )
        elif not isinstance(spec, Model):
            found[name] = Edit(day, _before_backfill)
        elif (
            spec.inputs[0] not in breached
            and rng.random() < 0.5
            and (change := _change_of_unit(spec, specs))
        ):
            found[name], found[spec.inputs[0]] = (Edit(day, before) for before in change)
        elif former := next(_former_versions(spec, specs, faults, rng), None):
            found[name] = Edit(day, former)
    return found


def changes(
    now: Model | None, edit: Edit | None, calendar: Calendar, rng: Random
) -> tuple[CodeChange, ...]:
    """A node's log, newest first: its edit, if it has one, among some chores."""
    entries = [
        CodeChange(calendar.day(_draw_day(rng)), chore)
        for chore in rng.sample(_CHORES, rng.randint(0 if edit else 1, 2))
    ]
    if edit and now and isinstance(edit.before, Model):
        diff = "\n".join(diff_lines(edit.before, now))
        entries.append(CodeChange(calendar.day(edit.day), rng.choice(_MODEL_MESSAGES), diff))
    elif edit:
        entries.append(CodeChange(calendar.day(edit.day), rng.choice(_SOURCE_MESSAGES)))
    return tuple(sorted(entries, key=lambda change: change.date, reverse=True))


def _draw_day(rng: Random) -> int:
    if rng.random() < _RECENT_SHARE:
        return rng.choice(RUN_DAYS[1:])
    return RUN_DAYS[0] - rng.randrange(_OLDEST_EDIT_DAYS)


def _before_breach(breach: Breach) -> Model | Callable[[Table], Table]:
    return breach.healthy if isinstance(breach, ModelBreach) else lambda table: table


def _before_backfill(table: Table) -> Table:
    return Table(table.columns, table.rows[len(table.rows) // 3 :])


def _former_versions(
    model: Model, specs: Specs, faults: list[Fault], rng: Random
) -> Iterator[Model]:
    for fault in rng.sample(faults, len(faults)):
        if isinstance(fault, TransformFault):
            versions = list(fault.precursors(model, specs)) if fault.precursors else []
            if versions := versions or list(fault.variants(model, specs)):
                yield rng.choice(versions)


def _change_of_unit(model: Model, specs: Specs) -> tuple[Model, Callable[[Table], Table]] | None:
    """The model and its source as they were before both changed unit, on the same day."""
    source = source_of(model, specs)
    former = next(iter(cents_for_dollars.FAULT.variants(model, specs)), None)
    if source is None or former is None or model.grouped:
        return None
    pairs = zip(former.formulas(), model.formulas(), strict=True)
    then, now = next((then, now) for (_, then), (_, now) in pairs if then != now)
    field = next(field for field in source.fields if Ref(field.name) == now.head)
    if field.type == "TEXT":
        return None
    factor = 100 if len(then.steps) > len(now.steps) else 0.01
    return former, lambda table: rewritten(
        table, field, range(len(table.rows)), lambda amount: amount * factor
    )
