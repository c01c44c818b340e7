"""Fills the text column of the lead and of each source, with only such codes as can be decoded."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from data_cleaning_env.tasks.merge.habits.categories import CATEGORY_HABITS, draw_codebook
from data_cleaning_env.tasks.merge.levels import Level
from data_cleaning_env.tasks.merge.planting import Planted
from data_cleaning_env.tasks.merge.sources import Universe

# A code is shown only if this many things have it and have their category in the lead.
_WITNESSES = 3


class Categories(NamedTuple):
    """
    Args:
        lead: The category of each thing that has one in the lead source.
        codes: For each source, what each of its rows shows.
        coded: The things whose category some code settles.
        kind: How the sources make their codes.
    """

    lead: Mapping[int, str]
    codes: Sequence[Sequence[str | None]]
    coded: Set[int]
    kind: str


def draw_categories(
    universe: Universe, level: Level, planted: Sequence[Sequence[Planted]], rng: random.Random
) -> Categories:
    things = universe.things
    lead = {at: things[at].category for at in universe.lead if rng.random() >= level.lead_gaps}
    names = sorted({thing.category for thing in things})
    kind = rng.choice(list(CATEGORY_HABITS))
    codes = []
    coded: set[int] = set()
    for rows in planted:
        listings = [each.row.listing for each in rows]
        codebook = draw_codebook(kind, sorted({each.office for each in listings}), names, rng)
        # A reader cannot know that offices share their codes, so each must show its own.
        keys = [
            (each.office, codebook[each.office, things[each.thing].category]) for each in listings
        ]
        is_given = [rng.random() >= level.gaps for _ in listings]
        witnesses, meanings = defaultdict(set), defaultdict(set)
        for listing, key, given in zip(listings, keys, is_given, strict=True):
            meanings[key].add(things[listing.thing].category)
            if given and listing.thing in lead:
                witnesses[key].add(listing.thing)
        shown = [
            key[1]
            if given and len(witnesses[key]) >= _WITNESSES and len(meanings[key]) == 1
            else None
            for key, given in zip(keys, is_given, strict=True)
        ]
        codes.append(shown)
        coded.update(each.thing for each, code in zip(listings, shown, strict=True) if code)
    return Categories(lead, codes, coded, kind)
