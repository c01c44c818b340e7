"""Fills the text column of the lead and of each source, with only such codes as can be decoded."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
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
        kinds: For each thing whose category some code settles, the kind of the first such code.
    """

    lead: Mapping[int, str]
    codes: Sequence[Sequence[str | None]]
    kinds: Mapping[int, str]


def draw_categories(
    universe: Universe, level: Level, planted: Sequence[Sequence[Planted]], rng: random.Random
) -> Categories:
    things = universe.things
    lead = {at: things[at].category for at in universe.lead if rng.random() >= level.lead_gaps}
    names = sorted({thing.category for thing in things})
    habits = rng.sample(list(CATEGORY_HABITS), len(planted))
    codes = []
    kinds: dict[int, str] = {}
    for rows, kind in zip(planted, habits, strict=True):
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
        for listing, code in zip(listings, shown, strict=True):
            if code is not None:
                kinds.setdefault(listing.thing, kind)
    return Categories(lead, codes, kinds)
