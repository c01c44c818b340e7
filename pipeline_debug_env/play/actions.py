"""The actions, and which tasks offer them."""

from dataclasses import replace

from dataops_core.actions import ActionSpec
from pipeline_debug_env.schemas import PipelineActionFields

# These tasks were released with no other fields, and go on refusing those of later ones.
_KNOWN_KEYS = frozenset({"action_type", "metadata", "node", "sql"})


def _action(name: str, description: str, *arguments: str, heavy: bool = False) -> ActionSpec:
    action = ActionSpec.of(PipelineActionFields, name, description, arguments, heavy=heavy)
    return replace(action, known_keys=_KNOWN_KEYS)


_EXPLORING = (
    _action(
        "inspect_node",
        "Go to any node and see its contract, SQL, row count, sample rows and tests.",
        "node",
    ),
    _action("move_to_parent", "The same, for a parent of the current node.", "node"),
    _action(
        "check_schema",
        "Go to any node and see its declared and actual columns, with their types and their "
        "null and distinct counts.",
        "node",
    ),
)
_QUERYING = (
    _action(
        "run_query",
        "Run one read-only SQLite query. Each node that built is a table of its name.",
        "sql",
        heavy=True,
    ),
    _action("view_history", "See a node's recent code changes and past runs.", "node"),
)
_SUBMIT_ROOT_CAUSE = _action(
    "submit_root_cause", "Name the node that caused the incident. This ends the episode.", "node"
)
_SUBMIT_FIX = _action(
    "submit_fix",
    "Replace a node's SQL with one SELECT and rerun the pipeline. This ends the episode.",
    "node",
    "sql",
    heavy=True,
)

STARTER_ACTIONS = (*_EXPLORING, _SUBMIT_ROOT_CAUSE)
DIAGNOSIS_ACTIONS = (*_EXPLORING, *_QUERYING, _SUBMIT_ROOT_CAUSE)
REPAIR_ACTIONS = (*_EXPLORING, *_QUERYING, _SUBMIT_FIX)
