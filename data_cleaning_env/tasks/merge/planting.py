"""Fills the sources with rows that are certified. A row that is not is drawn again."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from data_cleaning_env.tasks.merge.certification import Certifier
from data_cleaning_env.tasks.merge.habits.figures import FIGURE_SLIPS
from data_cleaning_env.tasks.merge.habits.name_slips import NAME_SLIPS
from data_cleaning_env.tasks.merge.kinds import (
    NEAR_TWIN,
    NEW_IN_SEVERAL,
    NEW_THING,
    REPEATED_ROW,
    ROUTINE_LINK,
    STACKED_SLIPS,
)
from data_cleaning_env.tasks.merge.levels import NO_FIGURES, Level
from data_cleaning_env.tasks.merge.rows import Row, RowWriter
from data_cleaning_env.tasks.merge.sources import Source, Universe
from data_cleaning_env.tasks.merge.witnesses import unclear_rows

# A row that is not settled is drawn again with more evidence in it.
_DIFFICULTIES = (1, 0.6, 0)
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
    waiting = deque((slips, 0) for slips in _slips(level, len(sources[0].listings), rng))
    name_slips = [(kind,) for kind in level.slips if kind in NAME_SLIPS]
    family_sizes = Counter(thing.family for thing in universe.things)

    def settled(writer: RowWriter, slips: tuple[str, ...]) -> tuple[Row, bool] | None:
        for difficulty in _DIFFICULTIES[: 2 if slips else None]:
            row = writer.write(slips, difficulty, rng)
            has_rival = certifier.has_rival(row.record, row.listing.thing) if row else None
            if row and has_rival is not None:
                certifier.accept(row.record, row.listing.thing)
                return row, has_rival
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
            if rng.random() < level.slipped_new_share:
                found = settled(writer, rng.choice(name_slips))
        elif waiting and writer.habits:
            slips, tried = waiting.popleft()
            found = settled(writer, slips)
            if not found and tried + 1 < _ROWS_TRIED_FOR_A_SLIP:
                waiting.append((slips, tried + 1))
        if not (found := found or settled(writer, ())):
            continue
        row, has_rival = found
        if thing not in universe.lead:
            kind = NEW_THING
        elif row.slips:
            kind = STACKED_SLIPS if len(row.slips) > 1 else row.slips[0]
        elif (source, thing) in seen:
            kind = REPEATED_ROW
        elif has_rival:
            kind = NEAR_TWIN
        elif level.tallies_name_habits:
            kind = rng.choice(writer.habits or [source.name_habits[0][0].kind])
        else:
            kind = ROUTINE_LINK
        seen.add((source, thing))
        planted[source].append(Planted(row, kind))

    for source, rows in planted.items():
        unclear = unclear_rows(universe, certifier, source, [each.row for each in rows])
        rows[:] = [each for each in rows if each.row.listing not in unclear]
        rng.shuffle(rows)
    listed = Counter(each.row.listing.thing for rows in planted.values() for each in rows)
    return [
        [
            each._replace(kind=NEW_IN_SEVERAL)
            if each.kind == NEW_THING and listed[each.row.listing.thing] > 1
            else each
            for each in rows
        ]
        for rows in planted.values()
    ]


def _slips(level: Level, rows: int, rng: random.Random) -> list[tuple[str, ...]]:
    """A few kinds that are common in this seed, and a long tail of any kinds together."""
    slips: list[tuple[str, ...]] = [(kind,) for kind in rng.sample(level.slips, level.slip_kinds)]
    slips *= round(rows * level.slip_share)
    of_names = [kind for kind in level.slips if kind in NAME_SLIPS]
    of_figures = [kind for kind in level.slips if kind in (*FIGURE_SLIPS, NO_FIGURES)]
    for _ in range(round(rows * level.stacked_share)):
        # At most one of a row's figures is wrong, as the brief says.
        names = rng.sample(of_names, rng.choice((1, 2, 2)))
        has_figure = len(names) == 1 or rng.random() < 0.5
        slips.append((*names, *rng.sample(of_figures, has_figure)))
    rng.shuffle(slips)
    return slips
