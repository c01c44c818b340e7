"""Pipeline debugging: an agent finds the node that caused an incident."""

from typing import TYPE_CHECKING

from dataops_core.lazy import lazy_exports

if TYPE_CHECKING:
    from pipeline_debug_env.client import PipelineDebugClient
    from pipeline_debug_env.environment import PipelineDebugEnv, PipelineDebugEnvironment
    from pipeline_debug_env.models import (
        PipelineDebugAction,
        PipelineDebugObservation,
        PipelineDebugState,
    )
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "PipelineDebugAction": "models",
            "PipelineDebugClient": "client",
            "PipelineDebugEnv": "environment",
            "PipelineDebugEnvironment": "environment",
            "PipelineDebugObservation": "models",
            "PipelineDebugState": "models",
        },
    )

__all__ = [
    "PipelineDebugAction",
    "PipelineDebugClient",
    "PipelineDebugEnv",
    "PipelineDebugEnvironment",
    "PipelineDebugObservation",
    "PipelineDebugState",
]
