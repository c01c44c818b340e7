"""Decides which planted items the visible tables settle."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.reconcile.changes import Answer, Changes
from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.inference.candidates import by_gaps, candidates
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.rivals import disputed
from data_cleaning_env.tasks.reconcile.inference.search import reconcile
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet


class Verdict(NamedTuple):
    """What blind inference made of a dirty table.

    Args:
        settled: For each answer, whether inference reached it and no rival fits as well.
        misled: Whether inference changed a sound row.
        suspects: The ids of the rows that another account could change: of an unsettled item,
            or of an exception to the rules.
    """

    settled: list[bool]
    misled: bool
    suspects: frozenset[int]


def certify(
    evidence: Evidence,
    rows: Mapping[int, Row],
    held: Sequence[Row],
    faults: Sequence[tuple[Sequence[Answer], bool]],
    exceptions: frozenset[int],
) -> Verdict:
    """Mends the table from the evidence alone, and only then looks at the answers.

    Args:
        evidence: The read-only tables.
        rows: The dirty table by id.
        held: The rows that the loader set aside.
        faults: Each one's answers, and whether one rule made them all.
        exceptions: The ids of rows that broke a rule before any fault.
    """
    sheet = Worksheet(evidence, rows, held)
    patterns = Patterns(sheet)
    reconcile(patterns)
    suspects = {id for repair in candidates(patterns, by_gaps(patterns, 1)) for id in repair.ids}
    suspects |= _unconfirmed(patterns, exceptions)
    changes = _changes(sheet)
    states = changes.settle([answer for answers, _ in faults for answer in answers], exceptions)
    true = {sheet.repair(each.ids, each.true): rule for answers, rule in faults for each in answers}
    by_rule: list[Repair] = [repair for repair, rule in true.items() if rule]
    doubted = disputed(patterns, by_rule, [repair for repair, rule in true.items() if not rule])
    settled = [
        state == "right" and each not in doubted and changes.new.keys().isdisjoint(each.ids)
        for each, state in zip(true, states, strict=True)
    ]
    return Verdict(settled, bool(changes.gone or changes.new), frozenset(suspects))


def _unconfirmed(patterns: Patterns, exceptions: frozenset[int]) -> frozenset[int]:
    """Those of the data's own exceptions that the totals do not bear out against every repair."""
    sheet = patterns.sheet
    if not sheet.totals.summaries:
        return exceptions
    unseen = {id for repair in patterns.required if not repair.effect for id in repair.ids}
    return frozenset(id for id in exceptions if id in unseen or id not in sheet.suspects)


def _changes(sheet: Worksheet) -> Changes:
    content, made = sheet.layout.content, list(sheet.applied)
    before = {id: content(sheet.start[id]) for each in made for id in each.ids}
    after = {min(e.ids, default=-n): content(e.row) for n, e in enumerate(made, 1) if e.row}
    return Changes(before, after)
