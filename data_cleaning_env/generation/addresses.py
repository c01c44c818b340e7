"""The postcode, city and country columns, which several domains share."""

from data_cleaning_env.domains.words import COUNTRIES, Place
from data_cleaning_env.generation.dictionary import Column
from data_cleaning_env.generation.draft import Table
from data_cleaning_env.generation.forms import Choice, Code, Text

ADDRESS = (
    Column("postcode", Code("#####")),
    Column("city", Text(), "The town's own name for itself, however odd.", follows="postcode"),
    Column("country", Choice(COUNTRIES), "ISO country code.", follows="postcode"),
)


def address_columns(places: list[Place]) -> Table:
    return {
        "postcode": [place.postcode for place in places],
        "city": [place.city for place in places],
        "country": [place.country for place in places],
    }
