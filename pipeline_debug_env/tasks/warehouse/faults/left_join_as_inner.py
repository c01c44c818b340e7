"""An inner join stands where rows with no match should be kept."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_matches
from pipeline_debug_env.tasks.warehouse.parts.formulas import Ref
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model


def _flipped(model: Model, keeps_unmatched: bool) -> Iterator[Model]:
    def flip(match: Match) -> list[Match]:
        flipped = replace(match, keeps_unmatched=keeps_unmatched)
        return [] if flipped == match else [flipped]

    # No healthy model makes an inner join to a table of fallbacks, so one would stand out.
    heads = [formula.head for _, formula in model.formulas()]
    if not any(isinstance(head, Ref) and isinstance(head.fallback, Ref) for head in heads):
        yield from with_matches(model, flip)


FAULT = TransformFault(
    summary="drops the rows that have no match, which it should keep",
    evidence="The input's rows that the matched table lacks are missing from the model.",
    variants=lambda model, specs: _flipped(model, keeps_unmatched=False),
    precursors=lambda model, specs: _flipped(model, keeps_unmatched=True),
)
