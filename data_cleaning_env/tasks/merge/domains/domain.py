"""A kind of real thing, with the words and units in which sources may list it."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from data_cleaning_env.tasks.merge.evidence import Precision

_MOST_TWINS = 10


class Unit(NamedTuple):
    label: str
    # What a figure in the master's unit is multiplied by.
    factor: float
    decimals: int


@dataclass(frozen=True)
class Figure:
    """A numeric column of the master.

    Args:
        name: Its name in the master and in the lead source.
        unit: The master's unit.
        precision: Its decimals, and whether it is an angle.
        aliases: Its names in other sources. None of them names a unit.
        other_units: Units that a source may use.
        coarse_decimals: What a source that rounds keeps. -1 is tens.
        per_portion: With a thing's portion, the factor of a source that lists whole portions.
    """

    name: str
    unit: str
    precision: Precision
    aliases: tuple[str, ...]
    other_units: tuple[Unit, ...]
    coarse_decimals: int
    per_portion: float | None = None


class Thing(NamedTuple):
    name: str
    # Near-twins share it.
    family: str
    category: str
    figures: Mapping[str, float]
    portion: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Domain:
    """
    Args:
        thing: One of them, as the brief calls it.
        load: All of them, with each family's together.
        twins: What tells near-twins apart, as the brief puts it.
        settings: Openings of the brief, which say what the master is for.
        leads: Names for the source that the master starts from.
        sources: Names for the others.
        offices: Where rows are entered.
        figures: The numeric columns, of which a seed draws some.
        category: The text column's name in the master, then its names in other sources.
        portion: The name of a source's column for `Thing.portion`, if things have one.
        widths: The least and greatest width of a name field that cuts names.
        abbreviations: Short forms that keep a word's initial and some of its letters, in order.
        own_terms: Synonyms and initials, by the words that they replace.
        filler: Words that a source may always leave out.
    """

    thing: str
    load: Callable[[], Sequence[Thing]]
    twins: str
    settings: tuple[str, ...]
    leads: tuple[str, ...]
    sources: tuple[str, ...]
    offices: tuple[str, ...]
    figures: tuple[Figure, ...]
    category: tuple[str, ...]
    portion: str | None
    widths: tuple[int, int]
    abbreviations: Mapping[str, str]
    own_terms: Mapping[str, str]
    filler: tuple[str, ...]

    def sample(self, count: int, rng: random.Random) -> list[Thing]:
        """Whole families, the larger ones more often, so that near-twins come together."""
        families = []
        for _, group in groupby(self.load(), key=lambda thing: thing.family):
            members = list(group)
            starts = range(0, len(members), _MOST_TWINS)
            families += [members[at : at + _MOST_TWINS] for at in starts]
        families.sort(key=lambda members: rng.random() / len(members))
        return [thing for members in families for thing in members][:count]


def distinct(things: Iterable[Thing]) -> tuple[Thing, ...]:
    """One thing of each name, with each family's together."""
    by_name = {thing.name.lower(): thing for thing in things}
    return tuple(sorted(by_name.values(), key=lambda thing: (thing.family, thing.name)))


def figures_of(columns: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    return {column: float(text) for column, text in zip(columns, texts, strict=True) if text}


def glossary(text: str) -> dict[str, str]:
    """Reads `word=short, two words=other`."""
    pairs = (pair.partition("=") for pair in text.split(","))
    return {words.strip(): short.strip() for words, _, short in pairs}
