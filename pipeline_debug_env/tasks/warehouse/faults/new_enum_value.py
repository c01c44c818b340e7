"""The sender starts to use a value that no model knows."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _unknown(field: Field) -> str:
    """A value in the style of those that are allowed."""
    known = field.allowed[0]
    if known.isdigit():
        return "95"
    if field.name == "currency":
        return "CHF"
    return f"{known}_PARTIAL" if known.isupper() else f"{known}_partial"


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    unknown = _unknown(field)
    return rewritten(table, field, batch(table, rng)[::2], lambda value: unknown)


FAULT = SourceFault(
    summary="holds a value of `{column}` that is not among those allowed",
    evidence="The source has a value outside its list, which filters and translations then drop.",
    targets=lambda source: source.with_role("category"),
    corrupt=_spoil,
    weight=1.3,
)
