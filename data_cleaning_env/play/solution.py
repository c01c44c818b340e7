"""The oracle's actions: one an error where the budget allows, and bulk SQL where not."""

import json
from collections.abc import Iterator

from data_cleaning_env.grading.ledger import Ledger
from data_cleaning_env.play.actions import delete_record, fix_field, run_sql, submit
from data_cleaning_env.play.queries import TABLE_NAME
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json
from dataops_core.task import Setup

# Within the sandbox's limit for a statement and, once escaped, the server's for a frame.
_STATEMENT_CHARS = 3_900_000
# Rows times assignments: within the sandbox's budget of instructions.
_STATEMENT_CELLS = 2_000_000
# In ASCII, so that a character is a byte on the wire.
_compact_json = json.JSONEncoder(separators=(",", ":")).encode

# For each record's id, the true value of each wrong column.
_Fixes = dict[int, dict[int, str]]


def solution(setup: Setup, columns: tuple[str, ...], ledger: Ledger) -> list[Json]:
    by_record: _Fixes = {}
    for column in range(len(columns)):
        for position, truth, _ in ledger.truth.errors_in(column):
            by_record.setdefault(position + 1, {})[column] = truth
    fixes = dict(sorted(by_record.items()))
    duplicates = sorted(position + 1 for position in ledger.originals)
    in_bulk = ledger.issues >= setup.max_actions and "run_sql" in setup.actions
    actions = (_in_bulk if in_bulk else _one_by_one)(columns, fixes, duplicates)
    return [*actions, submit()]


def _one_by_one(columns: tuple[str, ...], fixes: _Fixes, duplicates: list[int]) -> Iterator[Json]:
    for record_id, truths in fixes.items():
        for column, truth in truths.items():
            yield fix_field(record_id, columns[column], truth)
    yield from map(delete_record, duplicates)


def _in_bulk(columns: tuple[str, ...], fixes: _Fixes, duplicates: list[int]) -> Iterator[Json]:
    wrong_columns = sorted({column for truths in fixes.values() for column in truths})
    names = {column: quote_name(columns[column]) for column in wrong_columns}
    assignments = ", ".join(
        f"{name} = coalesce(fix.value ->> 'c{column}', {TABLE_NAME}.{name})"
        for column, name in names.items()
    )
    for batch in _batches(fixes, _STATEMENT_CHARS - len(assignments), len(names)):
        yield run_sql(
            f"UPDATE {TABLE_NAME} SET {assignments} FROM json_each('{{{batch}}}') AS fix "
            f"WHERE {TABLE_NAME}.id = fix.key + 0"
        )
    if duplicates:
        yield run_sql(f"DELETE FROM {TABLE_NAME} WHERE id IN ({','.join(map(str, duplicates))})")


def _batches(fixes: _Fixes, most_chars: int, width: int) -> Iterator[str]:
    """The members of JSON objects, each short enough for one statement's string."""
    batch: list[str] = []
    chars = 0
    for record_id, truths in fixes.items():
        values = _compact_json({f"c{column}": truth for column, truth in truths.items()})
        member = f'"{record_id}":{values}'.replace("'", "''")
        if batch and (chars + len(member) > most_chars or len(batch) * width > _STATEMENT_CELLS):
            yield ",".join(batch)
            batch, chars = [], 0
        batch.append(member)
        chars += len(member) + 1
    if batch:
        yield ",".join(batch)
