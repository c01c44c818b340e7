"""Makes an episode's tables, brief and grader from clean data."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from data_cleaning_env.play.datasets.statements import rewrite
from data_cleaning_env.records.dataset import DataRow, DatasetInstance, DataTable
from data_cleaning_env.tasks.reconcile import dictionary
from data_cleaning_env.tasks.reconcile.brief import brief
from data_cleaning_env.tasks.reconcile.certification import Verdict
from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row
from data_cleaning_env.tasks.reconcile.checks.totals import Totals
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable
from data_cleaning_env.tasks.reconcile.faults.kinds import MIX
from data_cleaning_env.tasks.reconcile.grader import GradedKind, ReconcileGrader
from data_cleaning_env.tasks.reconcile.model import CleanData, NothingToCertify
from data_cleaning_env.tasks.reconcile.planting import Admits, DirtyTable, plant


def build(
    data: CleanData,
    rng: random.Random,
    mix: Sequence[Sequence[str]] = MIX,
    admits: Admits | None = None,
) -> DatasetInstance:
    """Plants faults whose repairs the visible tables settle.

    Args:
        data: The clean tables and their rules.
        rng: Decides the faults, the ids and the brief's wording.
        mix: Groups of kinds. One kind is drawn from each.
        admits: If given, a fault is drawn again unless this allows it beside the others.

    Raises:
        NothingToCertify: With the reason.
    """
    schema, layout = data.schema, Layout(data.schema)
    if not data.rows:
        raise NothingToCertify(f"{schema.table} has no rows.")
    if not (schema.summaries or schema.lookups or schema.formulas or layout.unique):
        raise NothingToCertify(
            f"{schema.table} has no key, reference, formula or total that could show a fault."
        )
    rows, spare = ([layout.encode(row) for row in each] for each in (data.rows, data.spare))
    fact = dictionary.fact_table(schema)
    trusted = [dictionary.described(schema, each) for each in _trusted(data, layout, rows)]
    evidence = Evidence(dictionary.read_schema([fact, *trusted]), trusted)
    clean = CleanTable(layout, evidence, rows, spare, rng)
    dirty, verdict = plant(clean, mix, admits)
    fact = replace(fact, rows=[(id, *layout.decode(row)) for id, row in dirty.rows.items()])
    if schema.held:
        held = dictionary.held_table(schema, schema.held)
        trusted.append(replace(held, rows=list(map(layout.decode, dirty.held))))
    return DatasetInstance(
        (fact, *trusted),
        brief(data, rng),
        _grader(layout, fact, dirty, verdict),
        rewrite(fact, _true_rows(clean, dirty)),
    )


def _trusted(data: CleanData, layout: Layout, rows: Sequence[Row]) -> list[DataTable]:
    """The data set's read-only tables, after the summaries that it lacks."""
    totals, given = Totals(layout), {table.name: table for table in data.tables}
    amounts = totals.effect((), rows)
    computed = [
        totals.table(number, amounts)
        for number, summary in enumerate(layout.schema.summaries)
        if summary.table not in given
    ]
    if totals.read(given | {table.name: table for table in computed}) != amounts:
        raise NothingToCertify(f"The totals of {layout.schema.table} do not agree with its rows.")
    return [*computed, *data.tables]


def _grader(
    layout: Layout, fact: DataTable, dirty: DirtyTable, verdict: Verdict
) -> ReconcileGrader:
    settled, kinds = iter(verdict.settled), []
    ungraded_ids = set(verdict.suspects)
    for name, answers in dirty.answers.items():
        graded = [answer for answer in answers if next(settled)]
        ungraded_ids.update(id for answer in answers for id in answer.ids)
        ungraded_ids.difference_update(id for answer in graded for id in answer.ids)
        fault, ungraded = dirty.faults[name], len(answers) - len(graded)
        kinds.append(GradedKind(name, fault.explanation, graded, ungraded, bool(fault.span)))
    return ReconcileGrader(layout, fact.rows, kinds, frozenset(ungraded_ids), dirty.held)


def _true_rows(clean: CleanTable, dirty: DirtyTable) -> Iterator[DataRow]:
    rows, decode = dict(dirty.rows), clean.layout.decode
    for name, fault in dirty.faults.items():
        for item, answer in zip(fault.items, dirty.answers[name], strict=True):
            for id in answer.ids:
                del rows[id]
            if item.source is not None:
                yield (min(answer.ids, default=None), *decode(clean.rows[item.source]))
    yield from ((id, *decode(row)) for id, row in rows.items())
