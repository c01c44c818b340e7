"""A join misses part of its key, so each row meets several."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from pipeline_debug_env.tasks.warehouse.fault import TransformFault, with_matches
from pipeline_debug_env.tasks.warehouse.parts.builder import WEEK, Specs
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model


def _variants(model: Model, specs: Specs) -> Iterator[Model]:
    def narrowed(match: Match) -> list[Match]:
        # No healthy model joins weekly totals on one column, so one that did would stand out.
        if len(match.keys) == 1 or (WEEK, WEEK) in match.keys:
            return []
        return [replace(match, keys=match.keys[:1])]

    return with_matches(model, narrowed)


def _comparable(one: str, other: str) -> bool:
    return one == other or (one.endswith("_date") and other.endswith("_date"))


def _precursors(model: Model, specs: Specs) -> Iterator[Model]:
    def widened(match: Match) -> list[Match]:
        ours = [column.name for column in specs[model.inputs[0]].columns]
        theirs = [column.name for column in specs[match.table].columns]
        keys = [(one, other) for one, other in product(ours, theirs) if _comparable(one, other)]
        return [replace(match, keys=(*match.keys, key)) for key in keys if key not in match.keys]

    return with_matches(model, widened)


FAULT = TransformFault(
    summary="joins on only part of the key, so rows are repeated",
    evidence="The model has more rows than its input, which keeps its own grain.",
    variants=_variants,
    precursors=_precursors,
)
