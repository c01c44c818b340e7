"""The sender starts to write an amount in hundredths."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    return [field for field in source.with_role("measure") if field.type == "REAL"]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng), lambda amount: round(amount * 100, 2))


FAULT = SourceFault(
    summary="holds values of `{column}` that are a hundred times too large",
    evidence="Some of the source's amounts are above their promised range.",
    targets=_targets,
    corrupt=_spoil,
)
