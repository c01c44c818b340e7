"""The one list of environments."""

from collections.abc import Iterable

from data_cleaning_env.spec import SPEC as DATA_CLEANING
from dataops_core.catalog import Catalog
from dataops_core.task import Task
from pipeline_debug_env.spec import SPEC as PIPELINE_DEBUG

ENVIRONMENTS = (DATA_CLEANING, PIPELINE_DEBUG)


def build_catalog(tables: Iterable[Task] = ()) -> Catalog:
    """Every built-in task, and those made from users' tables."""
    return Catalog(ENVIRONMENTS, tables)
