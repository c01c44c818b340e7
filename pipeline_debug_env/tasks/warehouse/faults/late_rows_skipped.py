"""A model's look-back is too short, so rows that arrive late are never picked up."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_keeps
from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import Condition, OneOf, Within
from pipeline_debug_env.tasks.warehouse.parts.models import Model
from pipeline_debug_env.tasks.warehouse.planning.rules import GRACE_DAYS


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    def shorter(keep: Condition) -> list[Condition]:
        if not isinstance(keep, Within):
            return []
        return [replace(keep, days=days) for days in GRACE_DAYS if days < keep.days]

    yield from with_keeps(model, shorter)
    kinds = [type(keep) for keep in model.keeps]
    if OneOf in kinds and Within not in kinds:
        columns = specs[model.inputs[0]].columns
        day = next(column.name for column in columns if column.name.endswith("_date"))
        status, *rest = model.keeps
        for days in GRACE_DAYS[:2]:
            yield replace(model, keeps=(status, Within(LOADED, days, day), *rest))


def _precursors(model: Model, specs: Specs) -> Iterator[Model]:
    def longer(keep: Condition) -> list[Condition | None]:
        if not isinstance(keep, Within):
            return []
        return [None, *(replace(keep, days=days) for days in GRACE_DAYS if days > keep.days)]

    return with_keeps(model, longer)


FAULT = TransformFault(
    summary="skips rows that arrived late, though its contract keeps them",
    evidence="The rows that the model lacks are those of its input that were loaded days late.",
    variants=_variants,
    precursors=_precursors,
)
