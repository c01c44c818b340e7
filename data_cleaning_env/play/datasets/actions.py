"""The actions of a task on several tables."""

from dataclasses import replace
from functools import partial

from data_cleaning_env.play.actions import DEFAULT_ROWS_VIEWED, MOST_ROWS_VIEWED
from data_cleaning_env.schemas import CleaningActionFields
from dataops_core.actions import ActionSpec

# Each may run an agent's SQL, since `table` may name one of its views.
_heavy = partial(ActionSpec.of, CleaningActionFields, heavy=True)
_RUN_SQL = _heavy(
    "run_sql",
    "Run one SQLite SELECT, INSERT, UPDATE or DELETE, or CREATE or DROP a table, view or index.",
    ("sql",),
)

DATASET_ACTIONS = (
    _heavy(
        "view_rows",
        f"Show a table's rows: {DEFAULT_ROWS_VIEWED} unless told, {MOST_ROWS_VIEWED} at most.",
        optional=("table", "offset", "limit"),
    ),
    _heavy(
        "profile_column",
        "Show a column's counts, blanks, commonest and rarest values, and character patterns.",
        ("field_name",),
        ("table",),
    ),
    replace(_RUN_SQL, arguments=(replace(_RUN_SQL.arguments[0], description="one statement"),)),
    ActionSpec.of(CleaningActionFields, "submit", "End the episode and have the tables graded."),
)
