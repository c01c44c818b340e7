"""An export passes through a spreadsheet, which reads its keys as numbers."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    return [field for field in source.with_role("key") if field.digits]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng), lambda key: key.lstrip("0"))


FAULT = SourceFault(
    summary="holds values of `{column}` that have lost their leading zeros",
    evidence="Some of the source's keys have fewer digits than promised, and match nothing.",
    targets=_targets,
    corrupt=_spoil,
    weight=2,
)
