"""A filter's list lacks one of the statuses that count."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_keeps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Condition, OneOf


def _shorter(keep: Condition) -> list[Condition]:
    # Healthy lists have two statuses or more.
    if not isinstance(keep, OneOf) or len(keep.values) < 3:
        return []
    return [
        replace(keep, values=tuple(each for each in keep.values if each != lost))
        for lost in keep.values
    ]


def _longer(keep: Condition) -> list[Condition]:
    if not isinstance(keep, OneOf):
        return []
    return [replace(keep, values=(*keep.values, other)) for other in keep.others]


FAULT = TransformFault(
    summary="leaves out a status that should count",
    evidence="The rows that the model lacks all have one status, which its contract lists.",
    variants=lambda model, specs: with_keeps(model, _shorter),
    precursors=lambda model, specs: with_keeps(model, _longer),
)
