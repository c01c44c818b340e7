"""An amount is multiplied by an exchange rate that it should be divided by, or the reverse."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Ref, Step

_OTHER = {"*": "/", "/": "*"}


def _inverted(step: Step) -> list[Step]:
    if isinstance(step, Arithmetic) and step.operator in _OTHER and isinstance(step.operand, Ref):
        return [replace(step, operator=_OTHER[step.operator])]
    return []


FAULT = TransformFault(
    summary="applies its exchange rate upside down",
    evidence="The model's amounts differ from its contract's by the square of the rate.",
    variants=lambda model, specs: with_steps(model, _inverted),
)
