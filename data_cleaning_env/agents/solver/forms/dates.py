"""Dates, in the layouts that people and spreadsheets write them in."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import date, timedelta

from data_cleaning_env.agents.solver.forms.base import ExpectedForm

ISO_LAYOUT = "{y:04}-{m:02}-{d:02}"

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]00:00(?::00)?Z?)?", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_DAY_THEN_NAME = re.compile(r"(?P<d>\d\d?)[- ](?P<name>[A-Za-z]{3,9})[- ](?P<y>\d{4})", re.ASCII)
_NAME_THEN_DAY = re.compile(r"(?P<name>[A-Za-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})", re.ASCII)
_COUNT = re.compile(r"(-?\d{1,13})(?:\.0+)?", re.ASCII)
# A day zero, and how many units make a day: spreadsheet serials, Unix seconds, milliseconds.
_COUNTERS = ((date(1899, 12, 30), 1), (date(1970, 1, 1), 86_400), (date(1970, 1, 1), 86_400_000))


class DateForm(ExpectedForm):
    def __init__(self, earliest: str, latest: str, layout: str = ISO_LAYOUT) -> None:
        self._earliest, self._latest = date.fromisoformat(earliest), date.fromisoformat(latest)
        self._layout = layout

    def fits(self, value: str) -> bool:
        return any(
            self._spans(day) and written(day, self._layout) == value for day in readings(value)
        )

    def mend(self, value: str, day_first: bool | None = None) -> str | None:
        days = readings(value)
        if len(days) == 2:
            days = [] if day_first is None else [days[0 if day_first else 1]]
        if not any(map(self._spans, days)):
            days = self._in_other_centuries(days) + _counted(value)
        days = list(filter(self._spans, days))
        return written(days[0], self._layout) if len(days) == 1 else None

    def repairs(self, misfits: Collection[str]) -> dict[str, str]:
        """The dates whose day is past the 12th show the order of the rest."""
        lead: Counter[str] = Counter()
        separators = {}
        for value in misfits:
            if match := _YEAR_LAST.fullmatch(value):
                separators[value] = match[2]
                lead[match[2]] += (int(match[1]) > 12) - (int(match[3]) > 12)
        repairs = {}
        for value in misfits:
            votes = lead[separators.get(value, "")]
            if (new := self.mend(value, day_first=votes > 0 if votes else None)) is not None:
                repairs[value] = new
        return repairs

    def _spans(self, day: date) -> bool:
        return self._earliest <= day <= self._latest

    def _in_other_centuries(self, days: list[date]) -> list[date]:
        """A year once written with two digits, and perhaps then given the wrong century."""
        centuries = range(self._earliest.year // 100, self._latest.year // 100 + 1)
        return [
            moved
            for day in days
            for century in centuries
            for moved in _valid(century * 100 + day.year % 100, day.month, day.day)
        ]


def written(day: date, layout: str) -> str:
    name = _MONTHS[day.month - 1]
    return layout.format(
        y=day.year, yy=day.year % 100, m=day.month, d=day.day, month=name, mon=name[:3]
    )


def readings(value: str) -> list[date]:
    """The dates that a value can mean. Of two, the first takes its first number for the day."""
    if match := _YEAR_FIRST.fullmatch(value) or _COMPACT.fullmatch(value):
        return _valid(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_LAST.fullmatch(value):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        return list(dict.fromkeys(_valid(year, second, first) + _valid(year, first, second)))
    if match := _DAY_THEN_NAME.fullmatch(value) or _NAME_THEN_DAY.fullmatch(value):
        for month, name in enumerate(_MONTHS, 1):
            if name.startswith(match["name"].capitalize()):
                return _valid(int(match["y"]), month, int(match["d"]))
    return []


def _valid(year: int, month: int, day: int) -> list[date]:
    try:
        # There is no year 0, but 400 ends in the same digits and has the same leap day.
        return [date(year or 400, month, day)]
    except ValueError:
        return []


def _counted(value: str) -> list[date]:
    match = _COUNT.fullmatch(value)
    if match is None:
        return []
    count = int(match[1])
    return [
        zero + timedelta(count // per_day)
        for zero, per_day in _COUNTERS
        if count % per_day == 0 and abs(count // per_day) < 100_000
    ]
