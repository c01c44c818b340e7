"""The postcode, city and country columns, which several domains share."""

from data_cleaning_env.tasks.generated.dictionary import Column
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Text
from data_cleaning_env.tasks.generated.words import COUNTRIES, Place

ADDRESS = (
    Column("postcode", Code("#####")),
    Column("city", Text(), "The town's own name for itself, however odd.", follows="postcode"),
    Column("country", Category(COUNTRIES), "ISO country code.", follows="postcode"),
)


def address_columns(places: list[Place]) -> ColumnValues:
    return {
        "postcode": [place.postcode for place in places],
        "city": [place.city for place in places],
        "country": [place.country for place in places],
    }
