"""A loader retries after a timeout, and a batch lands twice."""

from random import Random

from pipeline_debug_env.pipeline import Table
from pipeline_debug_env.warehouse.fault import SourceFault, batch, whole_table
from pipeline_debug_env.warehouse.sources import Field, Source


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return Table(table.columns, table.rows + [table.rows[place] for place in batch(table, rng)])


FAULT = SourceFault(
    summary="holds a batch of rows twice",
    evidence="The source repeats values of its grain, and no later model picks one of each.",
    targets=whole_table,
    spoil=_spoil,
)
