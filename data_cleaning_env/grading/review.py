"""What was fixed, missed and damaged. It shows the truth, so it is only for the final grade."""

from collections.abc import Iterator

from data_cleaning_env.grading.ledger import DUPLICATE_KIND, Ledger
from data_cleaning_env.records.display import shortened
from data_cleaning_env.records.table import Table
from dataops_core.schemas import Json

MOST_ENTRIES = 50
_VALUE_CHARS = 200


def review(table: Table, ledger: Ledger) -> Json:
    lists: dict[str, list[Json]] = {"fixed": [], "missed": [], "damaged": []}
    cut = False
    for name, position, field_name, was, now, truth, kind in _findings(table, ledger):
        if len(lists[name]) == MOST_ENTRIES:
            cut = True
            continue
        lists[name].append(
            {
                "record_id": position + 1,
                "field_name": field_name,
                "was": shortened(was, _VALUE_CHARS),
                "now": shortened(now, _VALUE_CHARS),
                "truth": shortened(truth, _VALUE_CHARS),
                "kind": kind,
            }
        )
    return {**lists, "cut": cut}


# The list it goes in, position, field (None for a whole record), was, now, truth and kind.
_Finding = tuple[str, int, str | None, str, str, str, str]


def _findings(table: Table, ledger: Ledger) -> Iterator[_Finding]:
    for low, high in sorted(ledger.false_marks):
        marked = f"marked as a duplicate of {low + 1}"
        yield "damaged", high, None, "kept", marked, "not its duplicate", "false_mark"
    for position, original in sorted(ledger.originals.items()):
        found = position in ledger.found
        now = "deleted" if position not in table else "marked" if found else "kept"
        truth = f"a duplicate of {original + 1}"
        yield "fixed" if found else "missed", position, None, "kept", now, truth, DUPLICATE_KIND
    for position in range(len(ledger.start)):
        if position in ledger.originals:
            continue
        if position in table:
            yield from _cell_findings(table, ledger, position)
        else:
            yield "damaged", position, None, "kept", "deleted", "a real record", "deleted_record"


def _cell_findings(table: Table, ledger: Ledger, position: int) -> Iterator[_Finding]:
    start, row, errors = ledger.start[position], table.row(position), ledger.errors_in(position)
    for column in errors if row == start else range(len(row)):
        field_name, was, now = table.columns[column], start[column], row[column]
        if column in errors:
            truth, kind = errors[column]
            name = "fixed" if now == truth else "missed" if now == was else "damaged"
            yield name, position, field_name, was, now, truth, kind
        elif now != was:
            yield "damaged", position, field_name, was, now, was, "broken_cell"
