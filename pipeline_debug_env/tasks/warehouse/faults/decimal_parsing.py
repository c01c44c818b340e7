"""A model reads amounts that are text by the wrong decimal mark."""

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import (
    READ_COMMA_STYLE,
    READ_NUMBER,
    READ_POINT_STYLE,
    Step,
)

_STYLED = (READ_POINT_STYLE, READ_COMMA_STYLE)


def _misread(step: Step) -> list[Step]:
    return [other for other in (*_STYLED, READ_NUMBER) if other != step] if step in _STYLED else []


FAULT = TransformFault(
    summary="misreads the decimal and thousands marks of its amounts",
    evidence="The source's text is in its promised style, and the model's numbers differ from it.",
    variants=lambda model, specs: with_steps(model, _misread),
)
