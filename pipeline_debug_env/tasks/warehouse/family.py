"""The generated warehouses, as the registry sees them."""

from functools import partial

from dataops_core.agent import ScriptedAgent
from dataops_core.audit.weakness import KnownWeakness
from dataops_core.family import Family
from pipeline_debug_env.agents.roster import AGENTS, SHORTCUTS
from pipeline_debug_env.agents.shortcuts.pair_guesser import pair_guesser
from pipeline_debug_env.agents.shortcuts.revert import revert_last_diff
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
    weaknesses={
        "pair_guesser": KnownWeakness(
            partial(ScriptedAgent, pair_guesser),
            {"pipeline_medium@1": 0.55, "pipeline_large@1": 0.55},
        ),
        "revert_last_diff": KnownWeakness(
            partial(ScriptedAgent, revert_last_diff), {"pipeline_repair@1": 0.85}
        ),
    },
    board="pipeline",
    first_release=True,
)
