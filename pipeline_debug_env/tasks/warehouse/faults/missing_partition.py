"""One day's partition is never loaded."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    return source.with_role("loaded") or source.with_role("time")


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    at, key = table.columns.index(field.name), table.columns.index(source.grain[0])
    day = rng.choice(table.rows)[at]
    lost = {row[key] for row in table.rows if row[at] == day}
    return Table(table.columns, [row for row in table.rows if row[key] not in lost])


FAULT = SourceFault(
    summary="lacks the rows of one `{column}`",
    evidence="The source has fewer keys than its manifest counts, and one day is empty.",
    targets=_targets,
    corrupt=_spoil,
    weight=1.5,
)
