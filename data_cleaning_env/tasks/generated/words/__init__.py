"""The word lists that tables are made from. Changing one changes what every seed gives."""

from importlib.resources import files
from typing import NamedTuple


class Place(NamedTuple):
    postcode: str
    city: str
    country: str


class Good(NamedTuple):
    name: str
    category: str
    usual_cents: int
    usual_grams: int


def _read(name: str) -> list[list[str]]:
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


_FIRST_NAMES = _read("first_names.tsv")

FIRST_NAMES = tuple(line[0] for line in _FIRST_NAMES)
NICKNAMES = {line[0]: line[1] for line in _FIRST_NAMES if len(line) > 1}
LAST_NAMES = tuple(line[0] for line in _read("last_names.txt"))
PLACES = tuple(Place(*line) for line in _read("places.tsv"))
COUNTRIES = tuple(sorted({place.country for place in PLACES}))
GOODS = tuple(Good(a, b, int(cents), int(grams)) for a, b, cents, grams in _read("goods.tsv"))
CATEGORIES = tuple(sorted({good.category for good in GOODS}))
