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
    from pipeline_debug_env.tasks.dbt.importing.importer import import_dbt
    from pipeline_debug_env.tasks.dbt.tasks import dbt_task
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
            "dbt_task": "tasks.dbt.tasks",
            "import_dbt": "tasks.dbt.importing.importer",
        },
    )

__all__ = [
    "PipelineDebugAction",
    "PipelineDebugClient",
    "PipelineDebugEnv",
    "PipelineDebugEnvironment",
    "PipelineDebugObservation",
    "PipelineDebugState",
    "dbt_task",
    "import_dbt",
]
