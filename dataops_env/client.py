"""One client for every environment, under the names that OpenEnv's `AutoEnv` looks for."""

from typing import Annotated

from openenv.core.env_server.types import Observation
from pydantic import ConfigDict, Field, TypeAdapter

from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState
from dataops_core.openenv_bridge.client import EpisodeClient
from dataops_core.schemas import Grade, ObservationFields
from dataops_env.catalog import ENVIRONMENTS
from pipeline_debug_env.models import (
    PipelineDebugAction,
    PipelineDebugObservation,
    PipelineDebugState,
)


class PluginObservation(ObservationFields, Observation):
    """An observation of a plug-in's environment. Its own fields are attributes too."""

    model_config = ObservationFields.model_config

    grade: Grade | None = None


DataopsObservation = DataCleaningObservation | PipelineDebugObservation
_AnyObservation = Annotated[
    DataopsObservation | PluginObservation, Field(union_mode="left_to_right")
]
DataopsState = DataCleaningState | PipelineDebugState


class DataopsAction(DataCleaningAction, PipelineDebugAction):
    """An action of any environment."""

    model_config = ConfigDict(title="DataopsAction")

    action_type: str = ""


class DataopsEnv(EpisodeClient[DataopsAction, _AnyObservation, DataopsState]):
    """`task_id` picks the environment."""

    specs = ENVIRONMENTS
    observations = TypeAdapter(_AnyObservation)
    states = TypeAdapter(DataopsState)
