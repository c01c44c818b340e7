"""The sender reorders its columns, and a loader that goes by position crosses two of them."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _partners(source: Source) -> list[Field]:
    """Text never passes for a number, so that the crossing can always be seen."""
    return [other for other in source.with_role("key", "category", "label") if other.type == "TEXT"]


def _targets(source: Source) -> list[Field]:
    return [field for field in source.with_role("measure") if field.type != "TEXT"]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    one = table.columns.index(field.name)
    other = table.columns.index(rng.choice(_partners(source)).name)
    rows = list(table.rows)
    for place in batch(table, rng):
        row = list(rows[place])
        row[one], row[other] = row[other], row[one]
        rows[place] = tuple(row)
    return Table(table.columns, rows)


FAULT = SourceFault(
    summary="holds a batch in which `{column}` has changed places with another column",
    evidence="In the same rows of the source, two columns each hold the other's kind of value.",
    targets=_targets,
    corrupt=_spoil,
)
