"""Daily readings from weather stations."""

import operator

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, written
from data_cleaning_env.tasks.generated.words import COUNTRIES

_READING_NO = Code("R-########")
_STATION_NO = Code("#####")
_MEASURED = Date("2022-01-01", "2024-12-31")
_SKY = Category(("Clear", "Partly Cloudy", "Overcast", "Light Rain", "Thunderstorm"))
_WET = _SKY.values[3:]
_UPLOAD_ID = Code("#" * 17)
_GATEWAY = Category(("radio link", "cellular", "satellite", "manual log"))
# A night's usual low in each month of the north, in tenths of a degree.
_USUAL_LOW = (-10, 0, 30, 60, 100, 140, 160, 155, 120, 80, 35, 5)

_DICTIONARY = Dictionary(
    entity="reading",
    key=("station_no", "measured_on"),
    columns=(
        Column("reading_no", _READING_NO, surrogate=True),
        Column("station_no", _STATION_NO),
        Column(
            "town", Text(), "The town's own name for itself, however odd.", follows="station_no"
        ),
        Column("country", Category(COUNTRIES), "ISO country code.", follows="station_no"),
        Column("measured_on", _MEASURED),
        Column("low", Number("-25.0", "35.0", 1, "°C"), "The day's lowest temperature."),
        Column("high", Number("-20.0", "45.0", 1, "°C"), "The day's highest temperature."),
        Column("spread", Number("0.0", "30.0", 1, "°C"), formula=Formula("high", "-", "low")),
        Column("pressure", Number("940.0", "1060.0", 1, "hPa")),
        Column("humidity", Number("5", "100", 0, "%"), "Where the sensor works.", optional=True),
        Column("rainfall", Number("0.0", "400.0", 1, "mm"), "Cloudbursts do happen."),
        Column("sky", _SKY),
        Column("checked_by", Text(), "The observer's full name.", optional=True),
        Column("upload_id", _UPLOAD_ID, "The gateway's receipt for this reading.", optional=True),
        Column("gateway", _GATEWAY, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    stations = draw.groups(400)
    where, days = draw.visits(stations.size, _MEASURED)
    region = draw.region()
    places = [region[station % len(region)] for station in where]
    # Namibia has its summer while the north has its winter.
    months = (
        int(day[5:7]) - 1 + 6 * (place.country == "NA")
        for day, place in zip(days, places, strict=True)
    )
    lows = [
        _USUAL_LOW[month % 12] + off
        for month, off in zip(months, draw.integers(-50, 50), strict=True)
    ]
    spreads = draw.integers(25, 140)
    rain = draw.with_rare_large(draw.skewed(2, 180), 1_500, 3_800)
    skies = [
        "Thunderstorm" if tenths > 150 else sky
        for tenths, sky in zip(rain, draw.choices(_SKY), strict=True)
    ]
    return {
        "reading_no": draw.codes(_READING_NO),
        "station_no": looked_up(stations.codes(_STATION_NO, zeros=True), where),
        "town": [place.city for place in places],
        "country": [place.country for place in places],
        "measured_on": days,
        "low": written(lows, 1),
        "high": written(map(operator.add, lows, spreads), 1),
        "spread": written(spreads, 1),
        "pressure": written(draw.integers(9_880, 10_340), 1),
        "humidity": draw.with_blanks(written(draw.integers(28, 98)), 0.15),
        "rainfall": written(
            (tenths * (sky in _WET) for tenths, sky in zip(rain, skies, strict=True)), 1
        ),
        "sky": skies,
        "checked_by": draw.with_blanks(draw.among(draw.groups(30).full_names()), 0.2),
        "upload_id": draw.with_blanks(draw.codes(_UPLOAD_ID), 0.2),
        "gateway": draw.choices(_GATEWAY),
    }


DOMAIN = Domain("the daily log of a network of weather stations", _DICTIONARY, _make)
