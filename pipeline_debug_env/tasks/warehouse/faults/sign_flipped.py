"""What should be added is taken away, or the reverse."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Step

_OTHER = {"+": "-", "-": "+"}


def _flipped(step: Step) -> list[Step]:
    if isinstance(step, Arithmetic) and step.operator in _OTHER:
        return [replace(step, operator=_OTHER[step.operator])]
    return []


FAULT = TransformFault(
    summary="applies an adjustment with the wrong sign",
    evidence="The model's amounts differ from its contract's by twice the adjustment.",
    variants=lambda model, specs: with_steps(model, _flipped),
)
