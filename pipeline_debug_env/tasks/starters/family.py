"""The pipeline starters, as the registry sees them."""

from dataops_core.family import Family
from pipeline_debug_env.agents.roster import AGENTS, SHORTCUTS
from pipeline_debug_env.tasks.starters.tasks import TASKS

FAMILY = Family(
    name="starters",
    environment="pipeline_debug",
    agents=AGENTS,
    shortcuts=SHORTCUTS,
    tasks=TASKS,
    solver_target=0.98,
    # Among so few nodes, a blind guess is often right by chance.
    shortcut_limit=None,
    examples={
        "Inspect a node": {"action_type": "inspect_node", "node": "B_processor"},
        "Name the root cause": {"action_type": "submit_root_cause", "node": "A_source"},
    },
    board="pipeline",
    first_release=True,
)
