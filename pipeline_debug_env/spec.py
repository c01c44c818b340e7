"""Pipeline debugging, as the rest of the product sees it."""

from functools import partial

from dataops_core.agent import ScriptedAgent
from dataops_core.spec import EnvironmentSpec
from pipeline_debug_env.agents.heuristic import heuristic
from pipeline_debug_env.agents.shortcuts import SHORTCUTS
from pipeline_debug_env.agents.simple import at_random, noop
from pipeline_debug_env.agents.solver import solver
from pipeline_debug_env.grading import grader
from pipeline_debug_env.schemas import (
    PipelineActionFields,
    PipelineObservationFields,
    PipelineStateFields,
)
from pipeline_debug_env.tasks.starters.tasks import TASKS as STARTER_TASKS
from pipeline_debug_env.tasks.warehouse.tasks import TASKS as GENERATED_TASKS

_AGENTS = {"noop": noop, "random": at_random, "heuristic": heuristic, "solver": solver}

SPEC = EnvironmentSpec(
    name="pipeline_debug",
    title="Pipeline debugging",
    description="Find the node of a SQL pipeline that caused an incident, or repair it.",
    tasks=(*STARTER_TASKS, *GENERATED_TASKS),
    action_model=PipelineActionFields,
    observation_model=PipelineObservationFields,
    state_model=PipelineStateFields,
    agents={name: partial(ScriptedAgent, script) for name, script in _AGENTS.items()},
    shortcuts={name: partial(ScriptedAgent, script) for name, script in SHORTCUTS.items()},
    grading=grader.grading,
)
