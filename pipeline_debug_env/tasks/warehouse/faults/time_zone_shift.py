"""A model reads its source's clock in the wrong time zone."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import AS_DATE, Shift
from pipeline_debug_env.tasks.warehouse.parts.models import Model

# Shifts that healthy models make too.
_HOURS = (-2, 5, 6, 8)


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    for name, formula in model.formulas():
        if formula.steps == (AS_DATE,):
            for hours in _HOURS:
                yield model.computing(name, replace(formula, steps=(Shift(hours), AS_DATE)))
    yield from with_steps(model, lambda step: [None] if isinstance(step, Shift) else [])


FAULT = TransformFault(
    summary="reads its times in the wrong zone, so events near midnight get the wrong date",
    evidence="For rows near midnight, the model's date is not the UTC date of its input's time.",
    variants=_variants,
)
