"""A model takes cents for dollars, or dollars for cents."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, source_of
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import READ_NUMBER, Arithmetic
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if source_of(model, specs) is None:
        return
    amounts = [column.name for column in model.columns if column.type == "REAL"]
    for name, formula in model.formulas():
        if name not in amounts:
            continue
        steps = formula.steps
        if steps and isinstance(steps[-1], Arithmetic):
            yield model.computing(name, replace(formula, steps=steps[:-1]))
        elif steps in ((), (READ_NUMBER,)):
            divide = Arithmetic("/", 100 if steps else 100.0)
            yield model.computing(name, replace(formula, steps=(*steps, divide)))


FAULT = TransformFault(
    summary="mistakes the unit of an amount, which is then off a hundredfold",
    evidence="The model's amounts are 100 times, or a hundredth of, what its input gives.",
    variants=_variants,
)
