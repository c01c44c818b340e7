"""The shapes of pipeline debugging, as OpenEnv types."""

from openenv.core.env_server.types import Action, Observation, State

from pipeline_debug_env.schemas import (
    PipelineActionFields,
    PipelineObservationFields,
    PipelineStateFields,
)


class PipelineDebugAction(PipelineActionFields, Action):
    model_config = PipelineActionFields.model_config


class PipelineDebugObservation(PipelineObservationFields, Observation):
    model_config = PipelineObservationFields.model_config


class PipelineDebugState(PipelineStateFields, State):
    model_config = PipelineStateFields.model_config
