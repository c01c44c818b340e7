"""Data cleaning, as the rest of the product sees it."""

from functools import partial

from data_cleaning_env.agents.heuristic import heuristic
from data_cleaning_env.agents.shortcuts import SHORTCUTS
from data_cleaning_env.agents.simple import noop, random_edits
from data_cleaning_env.agents.solver import solve
from data_cleaning_env.grading.grader import grading
from data_cleaning_env.schemas import (
    CleaningActionFields,
    CleaningObservationFields,
    CleaningStateFields,
)
from data_cleaning_env.tasks.factory import ENVIRONMENT
from data_cleaning_env.tasks.generated.tasks import GENERATED_TASKS
from data_cleaning_env.tasks.starters.tasks import STARTER_TASKS
from dataops_core.agent import ScriptedAgent
from dataops_core.spec import EnvironmentSpec

_AGENTS = {"noop": noop, "random": random_edits, "heuristic": heuristic, "solver": solve}

SPEC = EnvironmentSpec(
    name=ENVIRONMENT,
    title="Data cleaning",
    description="Repair a dirty table, and leave its good data alone.",
    tasks=(*STARTER_TASKS, *GENERATED_TASKS),
    action_model=CleaningActionFields,
    observation_model=CleaningObservationFields,
    state_model=CleaningStateFields,
    agents={name: partial(ScriptedAgent, script) for name, script in _AGENTS.items()},
    shortcuts={name: partial(ScriptedAgent, script) for name, script in SHORTCUTS.items()},
    grading=grading,
)
