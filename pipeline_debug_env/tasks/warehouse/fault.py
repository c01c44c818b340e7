"""What a kind of fault declares, and the edits that the kinds are written with."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from pipeline_debug_env.dag.pipeline import Table, Value
from pipeline_debug_env.tasks.warehouse.parts.builder import Specs
from pipeline_debug_env.tasks.warehouse.parts.formulas import Condition, Step
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source

Versions = Callable[[Model, Specs], Iterable[Model]]


@dataclass(frozen=True, slots=True)
class TransformFault:
    # Follows the node's name in a sentence.
    summary: str
    evidence: str
    # The model as each way of making this mistake would leave it.
    variants: Versions
    # Models that the same edit would turn into this one, which give histories harmless edits of
    # the mistake's shape. An edit that is its own reverse needs none.
    precursors: Versions | None = None
    # Among the faults that a node can have: above 1 if few nodes can, below if it is easily traced.
    weight: float = 1
    # False for a warehouse that would hide the mistake wherever it lay, and is not worth a build.
    can_show: Callable[[Specs], bool] = lambda _: True


@dataclass(frozen=True, slots=True)
class SourceFault:
    # Follows the node's name in a sentence, with the target's name for `{column}`.
    summary: str
    evidence: str
    targets: Callable[[Source], list[Field]]
    corrupt: Callable[[Table, Source, Field, Random], Table]
    weight: float = 1


Fault = TransformFault | SourceFault


def with_steps(model: Model, change: Callable[[Step], Iterable[Step | None]]) -> Iterator[Model]:
    """The model with one step of one formula changed, in each way given. None takes it out."""
    for name, formula in model.formulas():
        for steps in _changed(formula.steps, change):
            yield model.computing(name, replace(formula, steps=steps))


def with_keeps(
    model: Model, change: Callable[[Condition], Iterable[Condition | None]]
) -> Iterator[Model]:
    return (replace(model, keeps=keeps) for keeps in _changed(model.keeps, change))


def with_matches(model: Model, change: Callable[[Match], Iterable[Match]]) -> Iterator[Model]:
    return (replace(model, matches=matches) for matches in _changed(model.matches, change))


def _changed(parts: tuple[Any, ...], change: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
    for place, part in enumerate(parts):
        for other in change(part):
            yield (*parts[:place], *([] if other is None else [other]), *parts[place + 1 :])


def source_of(model: Model, specs: Specs) -> Source | None:
    """The model's input, if that is a source."""
    spec = specs[model.inputs[0]]
    return spec if isinstance(spec, Source) else None


def whole_table(source: Source) -> list[Field]:
    """The one target of a fault that befalls rows, and no column in particular."""
    return [field for field in source.fields if field.name == source.grain[0]]


def batch(table: Table, rng: Random) -> range:
    """The places of some rows that arrived together: a fault leaves the others alone."""
    count = len(table.rows)
    size = max(2, count * rng.randint(6, 25) // 100)
    start = rng.randrange(max(count - size, 0) + 1)
    return range(start, min(start + size, count))


def rewritten(
    table: Table, field: Field, places: Iterable[int], change: Callable[[Any], Value]
) -> Table:
    """The table with the field's values changed at these places. Missing ones stay missing."""
    at = table.columns.index(field.name)
    rows = list(table.rows)
    for place in places:
        row = rows[place]
        if row[at] is not None:
            rows[place] = (*row[:at], change(row[at]), *row[at + 1 :])
    return Table(table.columns, rows)
