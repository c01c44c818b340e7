"""Data cleaning: an agent repairs a dirty table."""

from typing import TYPE_CHECKING

from dataops_core.lazy import lazy_exports

if TYPE_CHECKING:
    from data_cleaning_env.client import DataCleaningEnv
    from data_cleaning_env.environment import DataCleaningEnvironment
    from data_cleaning_env.models import (
        DataCleaningAction,
        DataCleaningObservation,
        DataCleaningState,
    )
    from data_cleaning_env.tasks.dataset.tasks import dataset_task
    from data_cleaning_env.tasks.table.tasks import table_task
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "DataCleaningAction": "models",
            "DataCleaningEnv": "client",
            "DataCleaningEnvironment": "environment",
            "DataCleaningObservation": "models",
            "DataCleaningState": "models",
            "dataset_task": "tasks.dataset.tasks",
            "table_task": "tables",
        },
    )

__all__ = [
    "DataCleaningAction",
    "DataCleaningEnv",
    "DataCleaningEnvironment",
    "DataCleaningObservation",
    "DataCleaningState",
    "dataset_task",
    "table_task",
]
