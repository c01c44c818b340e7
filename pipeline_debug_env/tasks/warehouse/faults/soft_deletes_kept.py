"""A staging model keeps the rows that its source marks as withdrawn."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, source_of
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import Compare
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if source_of(model, specs) and model.keeps:
        yield replace(model, keeps=())


def _precursors(model: Model, specs: Specs) -> Iterator[Model]:
    source = source_of(model, specs)
    if source and not model.keeps:
        for flag in source.with_role("flag"):
            yield replace(model, keeps=(Compare(flag.name, "=", 0),))


FAULT = TransformFault(
    summary="keeps the rows that its source marks as withdrawn",
    evidence="The model holds rows whose flag is 1 in its input.",
    variants=_variants,
    precursors=_precursors,
)
