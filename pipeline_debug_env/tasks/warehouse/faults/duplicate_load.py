"""A loader retries after a timeout, and a batch lands twice."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, whole_table
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    """Where rows have versions, a later model must pick one, and copies are then its business."""
    versioned = any(field.name in source.grain[1:] for field in source.with_role("id"))
    return [] if versioned else whole_table(source)


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return Table(table.columns, table.rows + [table.rows[place] for place in batch(table, rng)])


FAULT = SourceFault(
    summary="holds a batch of rows twice",
    evidence="The source repeats values of its grain, and no later model picks one of each.",
    targets=_targets,
    corrupt=_spoil,
    weight=1.5,
)
