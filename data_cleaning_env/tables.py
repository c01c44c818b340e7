"""The public imports for users' tables. The code is in `data_cleaning_env.tasks.table`."""

from data_cleaning_env.tasks.table.tasks import table_task, table_tasks

__all__ = ["table_task", "table_tasks"]
