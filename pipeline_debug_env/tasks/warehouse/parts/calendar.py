"""The days of an incident: two closed weeks, which the report covers, and a few days since."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from random import Random

DAY = 86_400
# Days count from the first Monday of the report.
WEEK_STARTS = (0, 7, 14)
FIRST_DAY = -1
LAST_CLOSED_DAY = 13
TODAY = 16

_FIRST_MONDAY = date(2024, 1, 8)
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, slots=True)
class Calendar:
    monday: date

    @classmethod
    def draw(cls, rng: Random) -> "Calendar":
        return cls(_FIRST_MONDAY + timedelta(weeks=rng.randrange(100)))

    def day(self, number: int) -> str:
        return _day(self.monday, number)

    def timestamp(self, seconds: int) -> str:
        day, rest = divmod(seconds, DAY)
        return f"{_day(self.monday, day)} {rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"

    def unix_time(self, seconds: int) -> int:
        return (self.monday - _EPOCH).days * DAY + seconds


@lru_cache(maxsize=1024)
def _day(monday: date, number: int) -> str:
    return (monday + timedelta(days=number)).isoformat()
