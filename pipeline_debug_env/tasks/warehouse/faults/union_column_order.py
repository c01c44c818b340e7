"""One branch of a union lists two columns in each other's place."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, STATUS, Specs
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if len(model.inputs) == 1:
        return
    # A fraction among the quantities crashes an enforced model with a message that names this
    # fault, so only text is crossed: two dates, or the status and any other column.
    texts = [
        column.name for column in model.columns[2:] if column.type == "TEXT" and column.required
    ]
    first, second = (name for name in texts if name.endswith(("_date", LOADED)))
    others = [name for name in texts if name not in (first, second, STATUS)]
    for table in model.inputs:
        yield replace(model, crossed=(table, first, second))
        yield from (replace(model, crossed=(table, STATUS, other)) for other in others)


FAULT = TransformFault(
    summary="stacks one input with two columns in each other's place",
    evidence="Rows that are right in one input have two values exchanged in the union.",
    variants=_variants,
)
