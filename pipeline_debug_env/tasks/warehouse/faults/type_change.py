"""The sender starts to write a numeric column as text."""

from random import Random

from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _targets(source: Source) -> list[Field]:
    return [field for field in source.with_role("measure", "flag") if field.type != "TEXT"]


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    def as_text(number: float) -> str:
        if field.role == "flag":
            return "true" if number else "false"
        return f'"{number}"'

    return rewritten(table, field, batch(table, rng), as_text)


FAULT = SourceFault(
    summary="holds values of `{column}` that are text, where it declares numbers",
    evidence="The source's column has two actual types: some numbers came as quoted text.",
    targets=_targets,
    corrupt=_spoil,
)
