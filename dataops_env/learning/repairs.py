"""Candidate repairs. Each is offered for every cell that it would change, and most are wrong."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz import fuzz, process

from data_cleaning_env.tasks.starters.corruptions import MONTHS
from data_cleaning_env.tasks.starters.words import COMPANIES, PLACES
from dataops_core.schemas import Json

_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}
# Public facts, of the kind that a language model knows.
_PLACES_BY_PIN = {place.zip_code: place for place in PLACES}
_NAMES = sorted({*COMPANIES, *(name for place in PLACES for name in (place.city, place.state))})
_LEAST_LIKENESS = 75


class Candidate(NamedTuple):
    record_id: int
    column: str
    repair: str
    value: str


def _digits(value: str) -> str | None:
    return re.sub("[^0-9]", "", value) or None


def _dashed(value: str) -> str | None:
    digits = (_digits(value) or "")[-10:]
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}" if len(digits) > 6 else None


def _date(order: str, value: str) -> str | None:
    parts = re.findall("[A-Za-z0-9]+", value)
    if len(parts) != len(order):
        return None
    year, month, day = (parts[order.index(letter)] for letter in "YMD")
    try:
        return date(int(year), _MONTH_NUMBERS.get(month[:3]) or int(month), int(day)).isoformat()
    except (ValueError, OverflowError):
        return None


def _nearest_name(value: str) -> str | None:
    match = process.extractOne(value, _NAMES, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    return match[0] if match else None


_REWRITES: Mapping[str, Callable[[str], str | None]] = {
    "lower case": str.lower,
    "upper case": str.upper,
    "title case": str.title,
    "blank": lambda value: "",
    "digits only": _digits,
    "dashed digits": _dashed,
    "nearest known name": _nearest_name,
    **{f"read as {order} date": partial(_date, order) for order in ("YMD", "YDM", "DMY", "MDY")},
}


@lru_cache(maxsize=4096)
def _rewritten(value: str) -> list[tuple[str, str]]:
    results = ((name, rewrite(value)) for name, rewrite in _REWRITES.items())
    return [(name, new) for name, new in results if new is not None]


def candidates(observation: Json) -> Iterator[Candidate]:
    for record in observation["records"]:
        place = _PLACES_BY_PIN.get(record.get("zip_code"))
        lookups = (
            [("the PIN's city", place.city), ("the PIN's state", place.state)] if place else []
        )
        for column in observation["columns"]:
            for repair, value in _rewritten(record[column]) + lookups:
                if value != record[column]:
                    yield Candidate(record["id"], column, repair, value)
