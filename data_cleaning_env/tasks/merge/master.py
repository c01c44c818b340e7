"""What each cell of the master should hold, by the precedence that the brief states."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.merge.categories import Categories
from data_cleaning_env.tasks.merge.evidence import Reading
from data_cleaning_env.tasks.merge.grader import Cell
from data_cleaning_env.tasks.merge.habits.figures import LOCAL_HABITS, PLAIN
from data_cleaning_env.tasks.merge.kinds import REPEATED_ROW
from data_cleaning_env.tasks.merge.planting import Planted
from data_cleaning_env.tasks.merge.sources import Source, Universe

# For each numeric column, the sources in order of trust. None is the lead.
Precedence = list[list[Source | None]]

# Past this gap from the lead, a figure that is only rounded may be taken for a mistyped one.
_DOUBTFUL_GAP = 0.15


class _Offer(NamedTuple):
    reading: Reading
    kind: str
    origin: str
    is_mistyped: bool = False


def draw_precedence(
    universe: Universe, sources: Sequence[Source], rng: random.Random
) -> Precedence:
    orders: Precedence = []
    for column in range(len(universe.figures)):
        having = [source for source in sources if column in source.columns]
        order: list[Source | None] = list(rng.sample(having, len(having)))
        order.insert(rng.randint(0, len(order)), None)
        orders.append(order)
    return orders


def master_cells(
    universe: Universe,
    sources: Sequence[Source],
    planted: Sequence[Sequence[Planted]],
    categories: Categories,
    precedence: Precedence,
) -> dict[int, tuple[Cell, ...]]:
    """For each thing that is listed, its category and then its figures."""
    listed: dict[int, dict[Source, list[tuple[int, Planted]]]] = {t: {} for t in universe.lead}
    for source, rows in zip(sources, planted, strict=True):
        for number, each in sorted(enumerate(rows, 1), key=lambda pair: -pair[1].row.listing.day):
            listed.setdefault(each.row.listing.thing, {}).setdefault(source, []).append(
                (number, each)
            )
    return {
        thing: (
            _category(universe, categories, thing),
            *(
                _figure(universe, thing, column, _offers(universe, thing, column, order, rows_of))
                for column, order in enumerate(precedence)
            ),
        )
        for thing, rows_of in listed.items()
    }


def _category(universe: Universe, categories: Categories, thing: int) -> Cell:
    truth = universe.things[thing].category
    if thing in categories.coded:
        return Cell(categories.kind, truth)
    if thing in categories.lead:
        return Cell(PLAIN, truth)
    # No source gives it, but a reader who knows it anyway does no harm.
    return Cell(PLAIN, None, also=truth)


def _offers(
    universe: Universe,
    thing: int,
    column: int,
    order: Sequence[Source | None],
    rows_of: dict[Source, list[tuple[int, Planted]]],
) -> Iterator[_Offer]:
    for source in order:
        if source is None:
            if known := universe.lead_figure(thing, column):
                yield _Offer(known, PLAIN, "the list that the master started from")
            continue
        given = [
            (number, each, reading)
            for number, each in rows_of.get(source, ())
            if (reading := each.row.record.figures[column])
        ]
        habit = source.columns[column]
        is_revised = len({reading for *_, reading in given}) > 1
        for number, each, reading in given:
            is_mistyped = each.row.mistyped == column
            kind = REPEATED_ROW if is_revised else habit.kind
            # A local habit's items are its own few rows, or missing it would hardly show.
            if habit.kind in LOCAL_HABITS and habit.differs_in(each.row.listing):
                kind = habit.kind
            elif kind in LOCAL_HABITS:
                kind = PLAIN
            origin = f"{source.name} {number}, which has {each.row.cells[column]}"
            yield _Offer(reading, each.kind if is_mistyped else kind, origin, is_mistyped)


def _figure(universe: Universe, thing: int, column: int, offers: Iterator[_Offer]) -> Cell:
    precision, known = universe.precisions[column], universe.lead_figure(thing, column)
    kind, first, ranges = None, None, []
    for offer in offers:
        kind = kind or offer.kind
        if offer.is_mistyped:
            continue
        first = first or offer
        value, tolerance = offer.reading.value, precision.tolerance(offer.reading)
        ranges.append((value - tolerance, value + tolerance))
        if known is None or abs(value - known.value) <= _DOUBTFUL_GAP * precision.scale(
            known.value
        ):
            break
    if kind is None or first is None:
        return Cell(PLAIN, None)
    value = round(first.reading.value, precision.decimals) + 0.0
    return Cell(kind, value, tuple(ranges), first.origin)
