"""One branch of a union lists two columns in each other's place."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.warehouse.fault import TransformFault
from pipeline_debug_env.warehouse.models import Model
from pipeline_debug_env.warehouse.site import LOADED, Specs


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if len(model.inputs) == 1:
        return
    numbers = [column.name for column in model.columns if column.type != "TEXT"]
    dates = [column.name for column in model.columns if column.name.endswith(("_date", LOADED))]
    for table in model.inputs:
        for one, other in (numbers, dates):
            yield replace(model, crossed=(table, one, other))


FAULT = TransformFault(
    summary="stacks one input with two columns in each other's place",
    evidence="Rows that are right in one input have two values exchanged in the union.",
    variants=_variants,
)
