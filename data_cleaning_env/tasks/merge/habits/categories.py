"""How a source writes the master's text column."""

import random
from collections.abc import Sequence

from data_cleaning_env.tasks.merge.evidence import tokens

CATEGORY_HABITS = {
    "codes": "a source gives categories as numbers, which the things that both list decode",
    "codes_by_office": "each office of a source has its own numbers for the categories",
    "short_labels": "a source gives categories by their first letters",
}

# What is written, by office and category.
Codebook = dict[tuple[str, str], str]


def draw_codebook(
    kind: str, offices: Sequence[str], categories: Sequence[str], rng: random.Random
) -> Codebook:
    codebook: Codebook = {}
    if kind == "short_labels":
        codes = ["".join(word[:3] for word in tokens(each)[:3]).upper() for each in categories]
    else:
        first = rng.choice((1, 10, 101))
        codes = [f"{first + at:02}" for at in rng.sample(range(len(categories)), len(categories))]
    for office in offices:
        if kind == "codes_by_office":
            rng.shuffle(codes)
        codebook |= {(office, each): code for each, code in zip(categories, codes, strict=True)}
    return codebook
