"""An aggregate takes the largest value where it should add them up."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.formulas import Aggregate
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _exchanged(model: Model, function: str, other: str) -> Iterator[Model]:
    amounts = [column.name for column in model.columns if column.type == "REAL"]
    for name, formula in model.formulas():
        head = formula.head
        if name in amounts and isinstance(head, Aggregate) and head.function == function:
            yield model.computing(name, replace(formula, head=replace(head, function=other)))


FAULT = TransformFault(
    summary="takes the largest amount of each group, where it should take the sum",
    evidence="The model's total is less than the sum of its input, and equals one of the rows.",
    variants=lambda model, specs: _exchanged(model, "sum", "max"),
    precursors=lambda model, specs: _exchanged(model, "max", "sum"),
)
