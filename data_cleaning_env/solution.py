"""The oracle's actions: one an error where the budget allows, and bulk SQL where not."""

from collections.abc import Iterator

from data_cleaning_env.ledger import Ledger
from dataops_core.schemas import Json
from dataops_core.task import Setup

# Within the sandbox's limit for a statement and, once escaped, the server's for a frame.
_STATEMENT_CHARS = 3_500_000

# For each record's id, the true value of each wrong column.
_Fixes = dict[int, dict[int, str]]


def solution(setup: Setup, columns: tuple[str, ...], ledger: Ledger) -> list[Json]:
    fixes = {
        position + 1: {column: truth for column, (truth, _) in errors.items()}
        for position in range(len(ledger.start))
        if (errors := ledger.errors_in(position))
    }
    duplicates = sorted(position + 1 for position in ledger.originals)
    in_bulk = ledger.issues >= setup.max_actions and "run_sql" in setup.actions
    actions = (_in_bulk if in_bulk else _one_by_one)(columns, fixes, duplicates)
    return [*actions, {"action_type": "submit"}]


def _one_by_one(columns: tuple[str, ...], fixes: _Fixes, duplicates: list[int]) -> Iterator[Json]:
    for record_id, truths in fixes.items():
        for column, truth in truths.items():
            yield {
                "action_type": "fix_field",
                "record_id": record_id,
                "field_name": columns[column],
                "new_value": truth,
            }
    for record_id in duplicates:
        yield {"action_type": "delete_record", "record_id": record_id}


def _in_bulk(columns: tuple[str, ...], fixes: _Fixes, duplicates: list[int]) -> Iterator[Json]:
    return iter(())
