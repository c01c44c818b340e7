"""A transfer stops part of the way through, and what arrived is loaded."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, whole_table
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    at = table.columns.index(field.name)
    keys = list(dict.fromkeys(row[at] for row in table.rows))
    arrived = set(keys[: len(keys) * rng.randint(50, 78) // 100])
    return Table(table.columns, [row for row in table.rows if row[at] in arrived])


FAULT = SourceFault(
    summary="was cut short: its last rows never arrived",
    evidence="The source has fewer keys than its manifest counts, and they stop early.",
    targets=whole_table,
    corrupt=_spoil,
    weight=0.7,
)
