"""One integer is divided by another, and the fraction is lost."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Step
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _with_hundred(model: Model, kind: type[int] | type[float]) -> Iterator[Model]:
    def retyped(step: Step) -> list[Step]:
        if not isinstance(step, Arithmetic):
            return []
        if step.hundred is not None and not isinstance(step.hundred, kind):
            return [replace(step, hundred=kind(100))]
        if step.operator == "/" and step.operand == 100 and not isinstance(step.operand, kind):
            return [replace(step, operand=kind(100))]
        return []

    return with_steps(model, retyped)


FAULT = TransformFault(
    summary="divides an integer by an integer, and loses the fraction",
    evidence="The model's amounts lack their cents, or a percentage has no effect on them.",
    variants=lambda model, specs: _with_hundred(model, int),
    precursors=lambda model, specs: _with_hundred(model, float),
)
