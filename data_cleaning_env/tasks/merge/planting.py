"""Fills the sources with rows that are certified. A row that is not is drawn again."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.merge.certification import Certifier
from data_cleaning_env.tasks.merge.habits.figures import FIGURE_SLIPS, Scope
from data_cleaning_env.tasks.merge.habits.name_slips import NAME_SLIPS
from data_cleaning_env.tasks.merge.kinds import (
    NEAR_TWIN,
    NEW_IN_SEVERAL,
    NEW_THING,
    NEW_TWIN,
    REPEATED_ROW,
    STACKED_SLIPS,
)
from data_cleaning_env.tasks.merge.levels import NO_FIGURES, Level
from data_cleaning_env.tasks.merge.rows import Row, RowWriter
from data_cleaning_env.tasks.merge.sources import Source, Universe

_DRAWS_OF_A_ROW = 3
_ROWS_TRIED_FOR_A_SLIP = 8


class Planted(NamedTuple):
    row: Row
    # The kind that its link counts in.
    kind: str


def plant(
    universe: Universe, level: Level, sources: Sequence[Source], rng: random.Random
) -> list[list[Planted]]:
    """Each source's rows, shuffled. A listing that no draw settles gets no row."""
    omitted = frozenset[str]().union(*(source.omits for source in sources))
    certifier = Certifier(universe.truths, universe.lead, universe.precisions, omitted)
    kinds = rng.sample(level.slips, level.slip_kinds)
    waiting = deque((slips, 0) for slips in _slips(level, kinds, len(sources[0].listings), rng))
    name_slips = [(kind,) for kind in kinds if kind in NAME_SLIPS]
    family_sizes = Counter(thing.family for thing in universe.things)
    lead_families = {universe.things[thing].family for thing in universe.lead}

    def settled(writer: RowWriter, slips: tuple[str, ...]) -> tuple[Row, int] | None:
        for draws in (level.name_draws, 1) if slips else [1] * _DRAWS_OF_A_ROW:
            row = writer.write(slips, rng, draws)
            if row and (rivals := certifier.rivals(row.record, row.listing.thing)) is not None:
                certifier.accept(row.record, row.listing.thing)
                return row, rivals
        return None

    work = [(source, listing) for source in sources for listing in source.listings]
    # Slips go to the first rows, and matter most where a thing has many twins.
    work.sort(key=lambda each: rng.random() / family_sizes[universe.things[each[1].thing].family])
    planted: dict[Source, list[Planted]] = {source: [] for source in sources}
    seen: set[tuple[Source, int]] = set()
    for source, listing in work:
        writer, thing = RowWriter(universe, level, source, listing), listing.thing
        found = None
        if thing not in universe.lead:
            if name_slips and rng.random() < level.slipped_new_share:
                found = settled(writer, rng.choice(name_slips))
        elif waiting and writer.habits:
            slips, tried = waiting.popleft()
            found = settled(writer, slips)
            if not found and tried + 1 < _ROWS_TRIED_FOR_A_SLIP:
                waiting.append((slips, tried + 1))
        if not (found := found or settled(writer, ())):
            continue
        row, rivals = found
        if thing not in universe.lead:
            kind = NEW_TWIN if universe.things[thing].family in lead_families else NEW_THING
        elif row.slips:
            kind = STACKED_SLIPS if len(row.slips) > 1 else row.slips[0]
        elif (source, thing) in seen:
            kind = REPEATED_ROW
        elif rivals:
            kind = rng.choice([NEAR_TWIN, *writer.habits])
        else:
            kind = rng.choice(writer.habits or [source.name_habits[0][0].kind])
        seen.add((source, thing))
        planted[source].append(Planted(row, kind))

    for source, rows in planted.items():
        for column, habit in source.columns.items():
            if habit.scope and habit.scope.since is not None:
                rows[:] = _without_unclear_days(universe, certifier, rows, column, habit.scope)
        rng.shuffle(rows)
    listed = Counter(each.row.listing.thing for rows in planted.values() for each in rows)
    return [
        [
            each._replace(kind=NEW_IN_SEVERAL)
            if each.kind in (NEW_THING, NEW_TWIN) and listed[each.row.listing.thing] > 1
            else each
            for each in rows
        ]
        for rows in planted.values()
    ]


def _slips(level: Level, kinds: list[str], rows: int, rng: random.Random) -> list[tuple[str, ...]]:
    slips: list[tuple[str, ...]] = [(kind,) for kind in kinds] * round(rows * level.slip_share)
    of_names = [kind for kind in kinds if kind in NAME_SLIPS]
    of_figures = [kind for kind in kinds if kind in (*FIGURE_SLIPS, NO_FIGURES)]
    for _ in range(round(rows * level.stacked_share)):
        # At most one of a row's figures is wrong, as the brief says.
        choices = of_names + rng.sample(of_figures, min(1, len(of_figures)))
        slips.append(tuple(rng.sample(choices, min(2, len(choices)))))
    rng.shuffle(slips)
    return slips


def _without_unclear_days(
    universe: Universe, certifier: Certifier, rows: list[Planted], column: int, scope: Scope
) -> list[Planted]:
    """Drops the figures' rows between the last that shows one unit and the first of the other."""

    def is_concerned(row: Row) -> bool:
        return row.record.figures[column] is not None and scope.office in (None, row.listing.office)

    def shows_unit(row: Row) -> bool:
        if row.mistyped is not None or not universe.shows_unit(row.listing.thing, column):
            return False
        figures = tuple(None if at == column else f for at, f in enumerate(row.record.figures))
        return certifier.rivals(row.record._replace(figures=figures), row.listing.thing) is not None

    change = scope.since or 0
    near = [each.row for each in rows if is_concerned(each.row)]
    near.sort(key=lambda row: abs(row.listing.day - change))
    # Where one side has no such row, none of its days is clear.
    last = next((r.listing.day for r in near if r.listing.day < change and shows_unit(r)), -1)
    first = next((r.listing.day for r in near if r.listing.day >= change and shows_unit(r)), 10**6)
    return [
        each
        for each in rows
        if not (is_concerned(each.row) and last < each.row.listing.day < first)
    ]
