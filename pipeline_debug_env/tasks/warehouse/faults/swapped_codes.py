"""A translation gives two codes each other's meaning."""

from collections.abc import Iterator

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_steps
from pipeline_debug_env.tasks.warehouse.parts.formulas import Step, Translate


def _swapped(step: Step) -> Iterator[Step]:
    if not isinstance(step, Translate):
        return
    codes, meanings = zip(*step.pairs, strict=True)
    for place in range(len(codes) - 1):
        other = [*meanings[:place], meanings[place + 1], meanings[place], *meanings[place + 2 :]]
        yield Translate(tuple(zip(codes, other, strict=True)))


FAULT = TransformFault(
    summary="gives two of its source's codes each other's meaning",
    evidence="For two codes of the input, the model's value is not the one in its contract.",
    variants=lambda model, specs: with_steps(model, _swapped),
)
