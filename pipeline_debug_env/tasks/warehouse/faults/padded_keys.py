"""A fixed-width export leaves spaces after its keys."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    return [field for field in source.with_role("key") if field.digits or field.length]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng), lambda key: f"{key}  ")


FAULT = SourceFault(
    summary="holds values of `{column}` that end in spaces",
    evidence="Some of the source's keys are longer than promised, and match nothing.",
    targets=_targets,
    corrupt=_spoil,
)
