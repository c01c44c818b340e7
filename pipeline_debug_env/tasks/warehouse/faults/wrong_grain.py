"""An aggregate groups by one column too many, and a later join repeats what it meets."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.fault import TransformFault
from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, WEEK, Specs
from pipeline_debug_env.tasks.warehouse.parts.models import Model, Output


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    table = specs[model.inputs[0]]
    if not model.grouped or (isinstance(table, Model) and table.grouped):
        return
    keys = len(model.grain)
    for column in table.columns:
        taken = column.name in (*model.grain, *table.grain) or column.name.endswith(
            ("_date", LOADED)
        )
        if column.type == "TEXT" and column.required and not taken:
            outputs = (*model.outputs[:keys], Output(column), *model.outputs[keys:])
            yield replace(model, grain=(*model.grain, column.name), outputs=outputs)


def _precursors(model: Model, specs: Specs) -> Iterator[Model]:
    *coarser, finest = model.grain
    if model.grouped and WEEK in coarser:
        outputs = tuple(output for output in model.outputs if output.name != finest)
        yield replace(model, grain=tuple(coarser), outputs=outputs)


def _joins_an_aggregate(specs: Specs) -> bool:
    """Without such a join, the finer rows still add up to the ledger's figures."""
    models = {name: spec for name, spec in specs.items() if isinstance(spec, Model)}
    joined = (match.table for model in models.values() for match in model.matches)
    return any(table in models and models[table].grouped for table in joined)


FAULT = TransformFault(
    summary="groups by a column that is not part of its grain",
    evidence="The model has several rows for one value of its grain.",
    variants=_variants,
    precursors=_precursors,
    can_show=_joins_an_aggregate,
)
