"""Who entered a row and when, and the rows that a habit covers."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

DAYS = 730
_FIRST_DAY = date(2021, 1, 4)


def iso_date(day: int) -> str:
    return (_FIRST_DAY + timedelta(days=day)).isoformat()


class Listing(NamedTuple):
    """That a source has a row for a thing, entered by a clerk of an office on a day."""

    thing: int
    office: str
    clerk: str
    day: int


@dataclass(frozen=True)
class Scope:
    """The rows that meet every condition that is given. `until` is the first day without them."""

    office: str | None = None
    clerk: str | None = None
    since: int | None = None
    until: int | None = None

    @property
    def changes(self) -> list[int]:
        """The days on which it starts or stops."""
        return [day for day in (self.since, self.until) if day is not None]

    def covers(self, listing: Listing) -> bool:
        return (
            self.office in (None, listing.office)
            and self.clerk in (None, listing.clerk)
            and (self.since or 0) <= listing.day < (self.until or DAYS)
        )

    def __str__(self) -> str:
        return "".join(
            [
                f", in {self.office}" if self.office else "",
                f", by {self.clerk}" if self.clerk else "",
                f", from {iso_date(self.since)}" if self.since else "",
                f" to {iso_date(self.until - 1)}" if self.until else "",
            ]
        )


def draw_scope(shape: str, listing: Listing, rng: random.Random) -> Scope:
    """One of that shape, with the office or the clerk of that listing."""
    since = rng.randrange(DAYS * 3 // 10, DAYS * 7 // 10)
    return {
        "all": Scope(),
        "office": Scope(office=listing.office),
        "clerk": Scope(clerk=listing.clerk),
        "period": Scope(since=since),
        "office_period": Scope(office=listing.office, since=since),
        "weeks": Scope(since=since, until=since + rng.randrange(50, 80)),
        "office_months": Scope(listing.office, None, since - 80, since + rng.randrange(70, 120)),
    }[shape]
