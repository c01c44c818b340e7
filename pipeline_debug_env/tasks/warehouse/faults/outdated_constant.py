"""A rate or a limit that is written into the SQL is no longer the agreed one."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Cap, Step
from pipeline_debug_env.tasks.warehouse.planning.rules import LIMITS, PERCENTAGES


def _outdated(step: Step) -> list[Step]:
    if isinstance(step, Cap):
        at = LIMITS.index(step.limit)
        return [Cap(limit) for limit in LIMITS[max(at - 1, 0) : at + 2] if limit != step.limit]
    if (
        isinstance(step, Arithmetic)
        and isinstance(step.operand, int | float)
        and step.operand in PERCENTAGES
    ):
        kind = type(step.operand)
        return [
            replace(step, operand=kind(other)) for other in PERCENTAGES if other != step.operand
        ]
    return []


FAULT = TransformFault(
    summary="uses a rate or limit that is not the one in its contract",
    evidence="The rows that the rule touches differ from the input by another amount than agreed.",
    variants=lambda model, specs: with_steps(model, _outdated),
)
