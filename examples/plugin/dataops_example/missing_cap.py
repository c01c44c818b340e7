"""A fault of the plug-in's own: the limit that a contract puts on an amount is left out."""

from pipeline_debug_env.plugins import Cap, Step, TransformFault, with_steps


def _dropped(step: Step) -> list[None]:
    return [None] if isinstance(step, Cap) else []


FAULT = TransformFault(
    summary="does not apply the limit in its contract",
    evidence="Some of the model's amounts are above the limit.",
    variants=lambda model, specs: with_steps(model, _dropped),
)
