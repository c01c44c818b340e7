"""Clean Indian customer records."""

from datetime import date
from random import Random

from data_cleaning_env.tasks.starters.words import COMPANIES, FIRST_NAMES, LAST_NAMES, PLACES

COLUMNS = ("name", "email", "phone", "date_of_birth", "city", "state", "zip_code", "company")

_MAIL_HOSTS = ("gmail.com", "yahoo.co.in", "outlook.com", "hotmail.com", "rediffmail.com")
_MAILBOXES = ("{first}.{last}", "{first}{last}", "{first}_{last}", "{first}.{last}{year}")
_BIRTHS = (date(1955, 1, 1).toordinal(), date(2005, 1, 1).toordinal())
_MOBILE_NUMBERS = range(6_000_000_000, 10_000_000_000)


def people(rng: Random, count: int) -> list[list[str]]:
    """No two share a first name or a phone number, so none could be taken for a duplicate."""
    firsts, numbers = rng.sample(FIRST_NAMES, count), rng.sample(_MOBILE_NUMBERS, count)
    return [_person(rng, first, str(n)) for first, n in zip(firsts, numbers, strict=True)]


def _person(rng: Random, first: str, digits: str) -> list[str]:
    last, place = rng.choice(LAST_NAMES), rng.choice(PLACES)
    born = date.fromordinal(rng.randrange(*_BIRTHS)).isoformat()
    mailbox = rng.choice(_MAILBOXES).format(first=first, last=last, year=born[2:4])
    return [
        f"{first} {last}",
        f"{mailbox.lower()}@{rng.choice(_MAIL_HOSTS)}",
        f"{digits[:3]}-{digits[3:6]}-{digits[6:]}",
        born,
        place.city,
        place.state,
        place.zip_code,
        rng.choice(COMPANIES),
    ]
