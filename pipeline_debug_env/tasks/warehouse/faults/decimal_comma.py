"""The sender's locale changes, and its amounts get a decimal comma."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.formulas import COMMA_STYLE, POINT_STYLE
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source, written


def _targets(source: Source) -> list[Field]:
    measures = source.with_role("measure")
    return [field for field in measures if field.type == "REAL" or field.style == POINT_STYLE]


def _with_comma(amount: float | str) -> str:
    return written(float(str(amount).replace(",", "")), COMMA_STYLE)


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    return rewritten(table, field, batch(table, rng), _with_comma)


FAULT = SourceFault(
    summary="holds values of `{column}` that are written with a decimal comma",
    evidence="Some of the source's amounts are text such as `12,50`, against their promised form.",
    targets=_targets,
    corrupt=_spoil,
)
