"""RANK meets a tie that nothing breaks, and two rows both come first."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import Formula, Window
from pipeline_debug_env.tasks.warehouse.parts.models import Model, Pick
from pipeline_debug_env.tasks.warehouse.planning.exports import REVISION


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    if model.pick and len(model.pick.order) > 1:
        yield replace(model, pick=replace(model.pick, ranking="rank", order=model.pick.order[:1]))
    for name, formula in model.formulas():
        window = formula.head
        if isinstance(window, Window) and len(window.order) > 1:
            tied = replace(window, function="rank", order=window.order[:1])
            yield model.computing(name, Formula(tied))


def _precursors(model: Model, specs: Specs) -> Iterator[Model]:
    pick = model.pick
    if pick and pick.ranking == "rank" and pick.order == (LOADED,):
        for ranking in ("rank", "row_number"):
            yield replace(model, pick=Pick((LOADED, REVISION), ranking, pick.newest))


FAULT = TransformFault(
    summary="ranks rows without the tie-break, so tied rows share a place",
    evidence="Rows of the input that tie on the first ordering both come first in the model.",
    variants=_variants,
    precursors=_precursors,
)
