"""The actions that cleaning tasks offer, and how the built-in agents write them."""

from dataclasses import replace

from data_cleaning_env.schemas import CleaningActionFields
from dataops_core.actions import ActionSpec
from dataops_core.schemas import Json

MOST_ROWS_VIEWED = 100
DEFAULT_ROWS_VIEWED = 20


def _action(
    name: str,
    description: str,
    required: tuple[str, ...] = (),
    optional: tuple[str, ...] = (),
    heavy: bool = False,
) -> ActionSpec:
    """A task on one table refuses `table`, as it does any unknown argument."""
    action = ActionSpec.of(CleaningActionFields, name, description, required, optional, heavy=heavy)
    return replace(action, known_keys=action.known_keys - {"table"})


STARTER_ACTIONS = (
    _action("fix_field", "Set one cell.", ("record_id", "field_name", "new_value")),
    _action(
        "mark_duplicate",
        "Declare that two records are the same one. A mark cannot be taken back.",
        ("record_id", "duplicate_of"),
    ),
    _action("delete_record", "Remove a duplicate record, for good.", ("record_id",)),
    _action("submit", "End the episode and have the table graded."),
)
ALL_ACTIONS = (
    *STARTER_ACTIONS,
    _action(
        "view_rows",
        f"Show rows in id order: {DEFAULT_ROWS_VIEWED} unless told, {MOST_ROWS_VIEWED} at most.",
        optional=("offset", "limit"),
    ),
    _action(
        "profile_column",
        "Show a column's counts, blanks, commonest and rarest values, and character patterns.",
        ("field_name",),
    ),
    _action(
        "run_sql",
        "Run one SQLite SELECT, UPDATE or DELETE on the table records.",
        ("sql",),
        heavy=True,
    ),
)


def submit() -> Json:
    return {"action_type": "submit"}


def fix_field(record_id: int, field_name: str, new_value: str) -> Json:
    return {
        "action_type": "fix_field",
        "record_id": record_id,
        "field_name": field_name,
        "new_value": new_value,
    }


def delete_record(record_id: int) -> Json:
    return {"action_type": "delete_record", "record_id": record_id}


def mark_duplicate(record_id: int, duplicate_of: int) -> Json:
    return {"action_type": "mark_duplicate", "record_id": record_id, "duplicate_of": duplicate_of}


def run_sql(sql: str) -> Json:
    return {"action_type": "run_sql", "sql": sql}
