"""An aggregate groups by one column too many, and a later join repeats what it meets."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.warehouse.fault import TransformFault
from pipeline_debug_env.warehouse.models import Model
from pipeline_debug_env.warehouse.site import Specs


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if not model.grouped:
        return
    for column in specs[model.inputs[0]].columns:
        if column.type == "TEXT" and column.name not in model.grain:
            yield replace(model, split_by=(column.name,))


FAULT = TransformFault(
    summary="groups by a column that is not part of its grain",
    evidence="The model has several rows for one value of its grain.",
    variants=_variants,
)
