"""The sender leaves a required column empty in some rows."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    fields = source.with_role("key", "time", "measure", "category")
    return [field for field in fields if field.required]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng)[::2], lambda value: None)


FAULT = SourceFault(
    summary="holds rows with no `{column}`, which is required",
    evidence="The source has nulls in a required column on which the figure depends.",
    targets=_targets,
    corrupt=_spoil,
)
