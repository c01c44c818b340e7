"""A comparison includes a boundary that it should leave out, or the reverse."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_keeps, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Compare, Condition, Step

_OTHER = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def _moved(condition: Condition | None) -> list[Compare]:
    if isinstance(condition, Compare) and condition.operator in _OTHER:
        return [replace(condition, operator=_OTHER[condition.operator])]
    return []


def _in_step(step: Step) -> list[Step]:
    if not isinstance(step, Arithmetic):
        return []
    return [replace(step, where=where) for where in _moved(step.where)]


FAULT = TransformFault(
    summary="is off by one at the boundary of a comparison",
    evidence="The model differs from its contract only for input rows that lie on the boundary.",
    variants=lambda model, specs: [*with_keeps(model, _moved), *with_steps(model, _in_step)],
)
