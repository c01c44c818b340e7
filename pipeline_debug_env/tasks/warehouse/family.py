"""The generated warehouses, as the registry sees them."""

from dataops_core.family import Family
from pipeline_debug_env.agents.roster import AGENTS, SHORTCUTS
from pipeline_debug_env.tasks.warehouse.tasks import TASKS

FAMILY = Family(
    name="warehouse",
    environment="pipeline_debug",
    agents=AGENTS,
    shortcuts=SHORTCUTS,
    tasks=TASKS,
    solver_target={
        "pipeline_small": 0.95,
        "pipeline_medium": 0.95,
        "pipeline_large": 0.90,
        "pipeline_repair": 0.80,
    },
    # Among the few nodes of `pipeline_small`, a blind guess is often right by chance.
    shortcut_limit={"pipeline_medium": 0.25, "pipeline_large": 0.25, "pipeline_repair": 0.25},
    board="pipeline",
    first_release=True,
)
