"""The actions on a dbt project."""

from dataops_core.actions import ActionSpec
from pipeline_debug_env.schemas import PipelineActionFields


def _action(
    name: str, description: str, *required: str, optional: tuple[str, ...] = ()
) -> ActionSpec:
    # Any of them may have to build models first.
    return ActionSpec.of(PipelineActionFields, name, description, required, optional, heavy=True)


_LOOKING = (
    _action(
        "inspect_node",
        "See a model or a source: its docs, SQL, columns, first rows and tests.",
        "node",
    ),
    _action("search_code", "Find text in all SQL and docs, in any letter case.", "text"),
    _action(
        "run_query",
        "Run one DuckDB SELECT. Each model and source is a table of its name. There is no "
        "information_schema.",
        "sql",
    ),
)
_READING = (
    _action("read_doc", "Read one of the documents.", "doc"),
    _action(
        "view_history",
        "See the recent commits with their diffs: all, or those of one model.",
        optional=("node",),
    ),
)
_MENDING = (
    _action(
        "edit_model",
        "Change a model: give its whole sql, or old text that occurs in it once and the new text. "
        "It and all that follows it are rebuilt, and you see the audited figures.",
        "node",
        optional=("sql", "old", "new"),
    ),
    _action(
        "run_tests",
        "See the failed builds, failed tests and audited figures. With a node: its tests, and the "
        "SQL of those that fail.",
        optional=("node",),
    ),
    _action("submit", "End the episode. Your edits are graded."),
)

ACTIONS = (*_LOOKING, *_MENDING)
# For a project with a handbook and a history.
PLAYBOOK_ACTIONS = (*_LOOKING, *_READING, *_MENDING)
