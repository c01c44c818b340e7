"""What was fixed, missed and damaged. It shows the truth, so it is only for the final grade."""

from collections.abc import Iterator
from heapq import merge
from itertools import chain, compress, count, islice
from operator import ne

from data_cleaning_env.grading.ledger import DUPLICATE_KIND, Ledger
from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.records.display import shortened
from data_cleaning_env.records.table import Table
from dataops_core.schemas import Json

MOST_ENTRIES = 50
_VALUE_CHARS = 200

# A position, a column (None for a whole record), what it was, what it is, its truth and the kind.
_Finding = tuple[int, int | None, str, str, str, str]


def review(table: Table, ledger: Ledger) -> Json:
    """The findings come lazily and in the table's order, so only those listed are looked for."""
    truth = ledger.truth
    columns = range(len(table.columns))
    edited = filter(table.was_edited, columns)
    fixed = merge(*(_fixed(table, truth, column) for column in edited))
    missed = merge(*(_missed(table, truth, column) for column in columns))
    damaged = [_damaged(table, truth, at) for at in compress(columns, ledger.damage_by_column)]
    findings = {
        "fixed": chain(_duplicates(table, ledger, found=True), fixed),
        "missed": chain(_duplicates(table, ledger, found=False), missed),
        "damaged": chain(_false_marks(ledger), merge(_deleted(table, truth), *damaged)),
    }
    lists = {
        name: [_entry(table, each) for each in islice(found, MOST_ENTRIES)]
        for name, found in findings.items()
    }
    return {**lists, "cut": any(next(rest, None) for rest in findings.values())}


def _entry(table: Table, finding: _Finding) -> Json:
    position, column, was, now, truth, kind = finding
    return {
        "record_id": position + 1,
        "field_name": None if column is None else table.columns[column],
        "was": shortened(was, _VALUE_CHARS),
        "now": shortened(now, _VALUE_CHARS),
        "truth": shortened(truth, _VALUE_CHARS),
        "kind": kind,
    }


def _false_marks(ledger: Ledger) -> Iterator[_Finding]:
    for low, high in sorted(ledger.false_marks):
        marked = f"marked as a duplicate of {low + 1}"
        yield high, None, "kept", marked, "not its duplicate", "false_mark"


def _duplicates(table: Table, ledger: Ledger, found: bool) -> Iterator[_Finding]:
    for position in sorted(ledger.found if found else ledger.originals.keys() - ledger.found):
        now = "deleted" if position not in table else "marked" if found else "kept"
        truth = f"a duplicate of {ledger.originals[position] + 1}"
        yield position, None, "kept", now, truth, DUPLICATE_KIND


def _deleted(table: Table, truth: Truth) -> Iterator[_Finding]:
    for position in table.deleted():
        if position not in truth.originals:
            yield position, None, "kept", "deleted", "a real record", "deleted_record"


def _fixed(table: Table, truth: Truth, column: int) -> Iterator[_Finding]:
    start = truth.start[column]
    for position, right, kind in truth.errors_in(column):
        if table.cell(position, column) == right and position in table:
            yield position, column, start[position], right, right, truth.kinds[kind]


def _missed(table: Table, truth: Truth, column: int) -> Iterator[_Finding]:
    start = truth.start[column]
    for position, right, kind in truth.errors_in(column):
        was = start[position]
        if table.cell(position, column) == was and position in table:
            yield position, column, was, was, right, truth.kinds[kind]


def _damaged(table: Table, truth: Truth, column: int) -> Iterator[_Finding]:
    start, values = truth.start[column].unpack(), table.column(column)
    for position in compress(count(), map(ne, start, values)):
        if position in table and position not in truth.originals:
            was, now = start[position], values[position]
            error = truth.error_at(position, column)
            if error is None:
                yield position, column, was, now, was, "broken_cell"
            elif now != error[0]:
                yield position, column, was, now, error[0], truth.kinds[error[1]]
