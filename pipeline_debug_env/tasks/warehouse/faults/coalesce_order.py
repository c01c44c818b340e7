"""COALESCE has its arguments the wrong way round, so the fallback wins."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import Ref
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    for name, formula in model.formulas():
        first = formula.head
        if isinstance(first, Ref) and isinstance(first.fallback, Ref):
            swapped = replace(first.fallback, fallback=replace(first, fallback=None))
            yield model.computing(name, replace(formula, head=swapped))


FAULT = TransformFault(
    summary="prefers the fallback to the value that should come first",
    evidence="Where both values exist, the model holds the one that its contract puts second.",
    variants=_variants,
)
