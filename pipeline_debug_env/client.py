"""The typed remote client for pipeline debugging."""

from pydantic import TypeAdapter

from dataops_core.openenv_bridge.client import EpisodeClient
from pipeline_debug_env.models import (
    PipelineDebugAction,
    PipelineDebugObservation,
    PipelineDebugState,
)
from pipeline_debug_env.spec import SPEC


class PipelineDebugClient(
    EpisodeClient[PipelineDebugAction, PipelineDebugObservation, PipelineDebugState]
):
    """Give it the server's bare address. Use it with `async with`, or `with ....sync()`."""

    specs = (SPEC,)
    observations = TypeAdapter(PipelineDebugObservation)
    states = TypeAdapter(PipelineDebugState)
