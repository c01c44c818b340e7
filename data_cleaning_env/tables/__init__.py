"""Tasks made from users' own tables: a dirty and clean pair, or a clean table alone."""

from data_cleaning_env.tables.tasks import table_task, table_tasks

__all__ = ["table_task", "table_tasks"]
