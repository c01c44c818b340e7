"""All that the product needs to know about one environment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dataops_core.agent import AgentFactory
from dataops_core.schemas import ActionFields, Json, ObservationFields, StateFields
from dataops_core.task import Task


@dataclass(frozen=True, eq=False)
class EnvironmentSpec:
    # Also its URL prefix.
    name: str
    title: str
    description: str
    # The default task first. Every released version of a task stays here.
    tasks: tuple[Task, ...]
    action_model: type[ActionFields]
    observation_model: type[ObservationFields]
    state_model: type[StateFields]
    # noop, random, heuristic and solver.
    agents: Mapping[str, AgentFactory]
    # Blind strategies, which must not pay. `dataops audit` plays them.
    shortcuts: Mapping[str, AgentFactory]
    # Its part of GET /grader, read from the grader's own constants.
    grading: Callable[[], Json]
