"""The shapes of data cleaning, as OpenEnv types."""

from openenv.core.env_server.types import Action, Observation, State

from data_cleaning_env.schemas import (
    CleaningActionFields,
    CleaningObservationFields,
    CleaningStateFields,
)


class DataCleaningAction(CleaningActionFields, Action):
    model_config = CleaningActionFields.model_config


class DataCleaningObservation(CleaningObservationFields, Observation):
    model_config = CleaningObservationFields.model_config


class DataCleaningState(CleaningStateFields, State):
    model_config = CleaningStateFields.model_config
