"""A rate or a limit that is written into the SQL is no longer the agreed one."""

from dataclasses import replace

from pipeline_debug_env.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.warehouse.formulas import Arithmetic, Cap, Step
from pipeline_debug_env.warehouse.rules import PERCENTAGES


def _outdated(step: Step) -> list[Step]:
    if isinstance(step, Cap):
        return [Cap(step.limit * percent // 1000 * 10) for percent in (80, 125)]
    if isinstance(step, Arithmetic) and step.where and isinstance(step.operand, int | float):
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
