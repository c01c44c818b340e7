"""One client for both environments, under the names that OpenEnv's `AutoEnv` looks for."""

from pydantic import ConfigDict, TypeAdapter

from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState
from dataops_core.openenv_bridge.client import EpisodeClient
from dataops_env.catalog import ENVIRONMENTS
from pipeline_debug_env.models import (
    PipelineDebugAction,
    PipelineDebugObservation,
    PipelineDebugState,
)

DataopsObservation = DataCleaningObservation | PipelineDebugObservation
DataopsState = DataCleaningState | PipelineDebugState


class DataopsAction(DataCleaningAction, PipelineDebugAction):
    """An action of either environment."""

    model_config = ConfigDict(title="DataopsAction")

    action_type: str = ""


class DataopsEnv(EpisodeClient[DataopsAction, DataopsObservation, DataopsState]):
    """`task_id` picks the environment."""

    specs = ENVIRONMENTS
    observations = TypeAdapter(DataopsObservation)
    states = TypeAdapter(DataopsState)
