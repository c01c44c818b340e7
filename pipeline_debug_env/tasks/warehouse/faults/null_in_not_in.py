"""NOT IN meets a list that holds a NULL, and is then true of nothing."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_keeps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Condition, NotListed
from pipeline_debug_env.tasks.warehouse.parts.models import Model


def _flipped(model: Model, guarded: bool) -> Iterator[Model]:
    def flip(keep: Condition) -> list[Condition]:
        if isinstance(keep, NotListed) and keep.guarded != guarded:
            return [replace(keep, guarded=guarded)]
        return []

    return with_keeps(model, flip)


FAULT = TransformFault(
    summary="lets a NULL into its NOT IN list, and so keeps no rows",
    evidence="The model is empty while its input is not, and the list is allowed its NULL.",
    variants=lambda model, specs: _flipped(model, guarded=False),
    precursors=lambda model, specs: _flipped(model, guarded=True),
)
