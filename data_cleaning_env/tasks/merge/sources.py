"""Draws the things of a seed, the sources that list them, and each source's habits."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, starmap

from data_cleaning_env.tasks.merge.domains.domain import Domain, Figure, Thing
from data_cleaning_env.tasks.merge.evidence import Precision, Reading, Record
from data_cleaning_env.tasks.merge.habits.figures import (
    FIGURE_HABITS,
    LOCAL_HABITS,
    SWAPS,
    FigureHabit,
    draw_figure_habit,
    plain_habit,
)
from data_cleaning_env.tasks.merge.habits.names import (
    NAME_HABITS,
    Name,
    NameHabit,
    draw_name_habit,
    split,
    words_of,
)
from data_cleaning_env.tasks.merge.habits.scopes import DAYS, Listing, Scope, draw_scope
from data_cleaning_env.tasks.merge.levels import Level

# The share of the things that each source but the lead lists.
_SOURCE_SHARE = 0.75
_REPEATED_SHARE = 0.05
_OFFICES = 3
_CLERKS_IN_AN_OFFICE = 3
_INITIALS = "ABCDEFGHJKLMNPRSTW"
_NEAR = 4
_SHORTENING = ("abbreviations", "dropped_vowels", "clipped_words")
_LOCAL = (*_SHORTENING, "word_order")
# A figure habit needs this many rows that can be held against the lead, in and out of its scope.
_WITNESSES = 20


@dataclass(frozen=True)
class Universe:
    """The things of one seed. A thing is known by its place in `things`.

    Args:
        domain: What they are.
        figures: The master's numeric columns.
        things: As published.
        names: Their names, split into words.
        truths: Their names and figures, as evidence is compared.
        lead: What the lead source shows of each thing that it lists, in its order.
    """

    domain: Domain
    figures: tuple[Figure, ...]
    things: Sequence[Thing]
    names: Sequence[Name]
    truths: Sequence[Record]
    lead: Mapping[int, Record]

    @cached_property
    def precisions(self) -> tuple[Precision, ...]:
        return tuple(figure.precision for figure in self.figures)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for truth in self.truths for word in truth.words)

    def twins(self, thing: int) -> list[int]:
        """Those of its family that are nearest to it in alphabetical order."""
        near = range(max(0, thing - _NEAR), min(len(self.things), thing + _NEAR + 1))
        family = self.things[thing].family
        return [at for at in near if at != thing and self.things[at].family == family]

    def lead_figure(self, thing: int, column: int) -> Reading | None:
        return self.lead[thing].figures[column] if thing in self.lead else None

    def shows_unit(self, thing: int, column: int) -> bool:
        known = self.lead_figure(thing, column)
        return known is not None and self.precisions[column].shows_unit(known.value)


@dataclass(frozen=True, eq=False)
class Source:
    """
    Args:
        name: Its table's.
        listings: The rows that it is to have.
        name_habits: In the order in which they apply, each with the rows that it covers.
        columns: Its habit in each of the master's columns that it has.
        headers: Its name for each of those.
        is_upper: Whether it writes names in capitals.
    """

    name: str
    listings: Sequence[Listing]
    name_habits: Sequence[tuple[NameHabit, Scope]]
    columns: Mapping[int, FigureHabit]
    headers: Mapping[int, str]
    is_upper: bool

    @cached_property
    def omits(self) -> frozenset[str]:
        return frozenset().union(*(habit.filler for habit, _ in self.name_habits))

    @cached_property
    def prefix(self) -> str:
        return "".join(habit.prefix for habit, _ in self.name_habits)

    @cached_property
    def width(self) -> int | None:
        """Without the prefix."""
        return next((habit.width for habit, _ in self.name_habits if habit.width), None)


def draw_universe(domain: Domain, level: Level, rows: int, rng: random.Random) -> Universe:
    chosen = rng.sample(domain.figures, min(level.columns, len(domain.figures)))
    figures = tuple(figure for figure in domain.figures if figure in chosen)
    things = domain.sample(round(rows / _SOURCE_SHARE), rng)
    names = [split(thing.name) for thing in things]
    truths = [
        Record(words_of(name), tuple(_reading(thing, each) for each in figures), is_full=True)
        for thing, name in zip(things, names, strict=True)
    ]
    lead = {}
    for thing in rng.sample(range(len(things)), round(len(things) * level.lead_share)):
        kept = [None if rng.random() < level.lead_gaps else each for each in truths[thing].figures]
        lead[thing] = truths[thing]._replace(figures=tuple(kept))
    return Universe(domain, figures, things, names, truths, lead)


def _reading(thing: Thing, figure: Figure) -> Reading | None:
    value = thing.figures.get(figure.name)
    return None if value is None else Reading(round(value, figure.precision.decimals) + 0.0)


def draw_sources(universe: Universe, level: Level, rows: int, rng: random.Random) -> list[Source]:
    # Each source takes the kinds that the others have used least, so that they differ.
    used: Counter[str] = Counter()
    local_kinds = rng.sample(list(LOCAL_HABITS), level.local_kinds)
    sources = []
    for name in rng.sample(universe.domain.sources, rng.choice(level.sources)):
        listings = _listings(len(universe.things), rows, _clerks(universe.domain, rng), rng)
        names = _name_habits(universe, level, listings, used, rng)
        columns = _figure_habits(universe, level, listings, local_kinds, used, rng)
        headers = {column: rng.choice(universe.figures[column].aliases) for column in columns}
        sources.append(Source(name, listings, names, columns, headers, rng.random() < 0.5))
    return sources


def _clerks(domain: Domain, rng: random.Random) -> list[tuple[str, str]]:
    """Each one's office and initials."""
    offices = rng.sample(domain.offices, _OFFICES) * _CLERKS_IN_AN_OFFICE
    initials = [first + last for first in _INITIALS for last in _INITIALS]
    return list(zip(offices, rng.sample(initials, len(offices)), strict=True))


def _listings(
    things: int, rows: int, clerks: Sequence[tuple[str, str]], rng: random.Random
) -> list[Listing]:
    """Where the data set has too few things for the rows asked, more of them are repeated."""
    count = min(round(rows * (1 - _REPEATED_SHARE)), round(things * _SOURCE_SHARE))
    listed = rng.sample(range(things), count)
    listed += rng.choices(listed, k=rows - count)
    # No thing twice on one day, so that one of its rows is the newest.
    days = dict.fromkeys((thing, rng.randrange(DAYS)) for thing in listed)
    return [Listing(thing, *rng.choice(clerks), day) for thing, day in days]


def _least_used(kinds: Sequence[str], used: Counter[str], rng: random.Random) -> list[str]:
    return sorted(rng.sample(kinds, len(kinds)), key=used.__getitem__)


def _name_habits(
    universe: Universe,
    level: Level,
    listings: Sequence[Listing],
    used: Counter[str],
    rng: random.Random,
) -> list[tuple[NameHabit, Scope]]:
    shown = [universe.names[each.thing] for each in listings if each.thing in universe.lead]
    habits: dict[str, tuple[NameHabit, Scope]] = {}

    def add(kinds: Sequence[str], count: int, scope: Scope) -> None:
        wanted = len(habits) + count
        for kind in _least_used([each for each in kinds if each not in habits], used, rng):
            if len(habits) == wanted:
                break
            if habit := draw_name_habit(kind, universe.domain, shown, universe.vocabulary, rng):
                habits[kind] = habit, scope
                used[kind] += 1

    add(_SHORTENING, 1, Scope())
    others = [kind for kind in level.name_habit_kinds if kind not in _SHORTENING]
    add(others, level.name_habits, Scope())
    if level.local_name_habit:
        add(_LOCAL, 1, draw_scope(rng.choice(("office", "period")), rng.choice(listings), rng))
    return [habits[kind] for kind in NAME_HABITS if kind in habits]


def _figure_habits(
    universe: Universe,
    level: Level,
    listings: Sequence[Listing],
    local_kinds: Sequence[str],
    used: Counter[str],
    rng: random.Random,
) -> dict[int, FigureHabit]:
    figures = universe.figures
    free = rng.sample(range(len(figures)), min(level.source_columns, len(figures)))
    habits = {column: plain_habit(figures[column]) for column in free}

    def is_witnessed(column: int, habit: FigureHabit) -> bool:
        sides = Counter(
            habit.differs_in(each) for each in listings if universe.shows_unit(each.thing, column)
        )
        return sides[False] >= _WITNESSES and (habit.scope is None or sides[True] >= _WITNESSES)

    def choices(kind: str) -> Iterator[dict[int, FigureHabit]]:
        scope = draw_scope((FIGURE_HABITS | LOCAL_HABITS)[kind][0], rng.choice(listings), rng)
        if kind in SWAPS:
            for pair in combinations(free, 2):
                yield {
                    column: replace(habits[column], kind=kind, scope=scope, swapped_with=other)
                    for column, other in (pair, pair[::-1])
                }
        else:
            for column in free:
                if habit := draw_figure_habit(kind, figures[column], scope, rng):
                    yield {column: habit}

    for kinds, count in (
        (local_kinds, level.local_habits),
        (level.figure_habit_kinds, level.figure_habits),
    ):
        drawn = 0
        for kind in _least_used(kinds, used, rng):
            shown = (each for each in choices(kind) if all(starmap(is_witnessed, each.items())))
            if drawn < count and (chosen := next(shown, None)):
                habits |= chosen
                free = [column for column in free if column not in chosen]
                used[kind] += 1
                drawn += 1
    return habits
