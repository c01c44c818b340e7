"""The generated tables, as the registry sees them."""

from data_cleaning_env.agents.roster import AGENTS, SHORTCUTS
from data_cleaning_env.tasks.factory import ENVIRONMENT
from data_cleaning_env.tasks.generated.tasks import GENERATED_TASKS
from dataops_core.family import Family

FAMILY = Family(
    name="generated",
    environment=ENVIRONMENT,
    agents=AGENTS,
    shortcuts=SHORTCUTS,
    tasks=GENERATED_TASKS,
    solver_target=0.95,
    shortcut_limit=0.02,
    board="cleaning",
    first_release=True,
)
