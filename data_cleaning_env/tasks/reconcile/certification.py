"""Decides which planted items the visible tables settle."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.reconcile.changes import Answer, Changes
from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.inference.candidates import candidates
from data_cleaning_env.tasks.reconcile.inference.rivals import disputed
from data_cleaning_env.tasks.reconcile.inference.search import reconcile


class Verdict(NamedTuple):
    """What blind inference made of a dirty table.

    Args:
        settled: For each answer, whether inference reached it and no rival fits as well.
        misled: Whether inference gave a wrong answer, or changed a sound row.
        suspects: The ids of the rows that another account of an unsettled item would change.
    """

    settled: list[bool]
    misled: bool
    suspects: frozenset[int]


def certify(
    evidence: Evidence,
    rows: Mapping[int, Row],
    held: Sequence[Row],
    answers: Sequence[Answer],
    exceptions: frozenset[int],
) -> Verdict:
    """Mends the table from the evidence alone, and only then looks at the answers.

    Args:
        evidence: The read-only tables.
        rows: The dirty table by id.
        held: The rows that the loader set aside.
        answers: The planted items.
        exceptions: The ids of rows that broke a rule before any fault. They are not graded.
    """
    sheet, content = reconcile(evidence, rows, held), evidence.layout.content
    edited = [id for id, row in rows.items() if sheet.rows.get(id) != row]
    after = {id: content(sheet.rows[id]) for id in edited if id in sheet.rows}
    after |= {-n: content(row) for n, row in enumerate(sheet.inserted, 1)}
    changes = Changes({id: content(rows[id]) for id in edited}, after)
    changes.ignore(exceptions)
    states = changes.settle(answers)
    doubted = disputed(sheet)
    settled = [
        state == "right" and doubted.isdisjoint(answer.shown or [answer.true])
        for answer, state in zip(answers, states, strict=True)
    ]
    suspects: set[int] = set()
    if not all(settled):
        suspects.update(id for repair in candidates(sheet) for id in repair.ids)
        suspects.update(id for id, row in rows.items() if content(row) in doubted)
    misled = bool(changes.gone or changes.new) or "wrong" in states
    return Verdict(settled, misled, frozenset(suspects))
