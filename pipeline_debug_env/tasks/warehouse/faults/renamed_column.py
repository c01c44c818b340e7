"""The sender renames a column without notice."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source

_NEW_NAMES = ("{}_v2", "src_{}", "{}_value", "{}_new")


def _targets(source: Source) -> list[Field]:
    return source.with_role("key", "time", "measure", "category")


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    name = rng.choice(_NEW_NAMES).format(field.name)
    return Table(tuple(name if each == field.name else each for each in table.columns), table.rows)


FAULT = SourceFault(
    summary="arrived with `{column}` under another name",
    evidence="The source's actual columns are not those that it declares.",
    targets=_targets,
    corrupt=_spoil,
    weight=0.4,
)
