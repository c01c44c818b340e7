"""A window sorts the wrong way, and keeps the version that it should drop."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if model.pick:
        yield replace(model, pick=replace(model.pick, newest=not model.pick.newest))


FAULT = TransformFault(
    summary="keeps the version at the wrong end of each row's history",
    evidence="The model keeps its grain, but not the version that its contract picks.",
    variants=_variants,
)
