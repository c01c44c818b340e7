"""The typed remote client for data cleaning."""

from pydantic import TypeAdapter

from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState
from data_cleaning_env.spec import SPEC
from dataops_core.openenv_bridge.client import EpisodeClient


class DataCleaningEnv(
    EpisodeClient[DataCleaningAction, DataCleaningObservation, DataCleaningState]
):
    """Give it the server's bare address. Use it with `async with`, or `with ....sync()`."""

    specs = (SPEC,)
    observations = TypeAdapter(DataCleaningObservation)
    states = TypeAdapter(DataCleaningState)
