"""The ways in which a starter's value goes wrong. Each always gives another value."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

# Spelt out, because the standard library's names follow the locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_PLAIN_DATES = ("{d} {month} {y}", "{mon} {d}, {y}", "{dd}-{mon}-{y}", "{y}/{mm}/{dd}")
# Only for a day past the 12th, which shows which number is the day.
_NUMERIC_DATES = ("{mm}/{dd}/{y}", "{dd}/{mm}/{y}", "{dd}-{mm}-{y}", "{dd}.{mm}.{y}")
_PHONES = ("{a}.{b}.{c}", "({a}) {b}-{c}", "{a} {b} {c}", "{a}{b}{c}", "+91 {left} {right}")
_LONG_WORD = re.compile(r"[A-Z][a-z]{4,}")


class StarterCorruption(NamedTuple):
    kind: str
    column: str
    corrupt: Callable[[Random, str], str]
    # If not, the right fix is a blank.
    recoverable: bool = True


def _date_format(rng: Random, value: str) -> str:
    year, month, day = value.split("-")
    name = MONTHS[int(month) - 1]
    layout = rng.choice(_PLAIN_DATES + _NUMERIC_DATES * 2 if int(day) > 12 else _PLAIN_DATES)
    return layout.format(y=year, mm=month, dd=day, d=int(day), month=name, mon=name[:3])


def _impossible_date(rng: Random, value: str) -> str:
    """None becomes a real date when its day and month change places."""
    year, rest = value.split("-", 1)
    no_such_day = rng.choice(("02-30", "02-31", "04-31", "06-31", "09-31", "11-31", "13-32"))
    no_such_year = rng.choice((rng.randint(1790, 1840), rng.randint(2140, 2190)))
    return rng.choice((f"{year}-{no_such_day}", f"{no_such_year}-{rest}"))


def _phone_format(rng: Random, value: str) -> str:
    a, b, c = value.split("-")
    return rng.choice(_PHONES).format(a=a, b=b, c=c, left=a + b[:2], right=b[2:] + c)


def _email_case(rng: Random, value: str) -> str:
    mailbox, host = value.split("@")
    return rng.choice(
        (
            value.upper(),
            f"{mailbox.upper()}@{host}",
            f"{mailbox.title()}@{host}",
            f"{mailbox.title()}@{host.capitalize()}",
            f"{mailbox}@{host.upper()}",
        )
    )


def _typo(rng: Random, value: str) -> str:
    """Drop, double or swap a letter inside a long word."""
    word = rng.choice(list(_LONG_WORD.finditer(value)))
    at = rng.randrange(word.start() + 1, word.end() - 1)
    head, letter, following, tail = value[:at], value[at], value[at + 1], value[at + 2 :]
    typos = [following, letter + letter + following]
    if letter != following:
        typos.append(following + letter)
    return head + rng.choice(typos) + tail


def _blank(rng: Random, value: str) -> str:
    return ""


def _pin_format(rng: Random, value: str) -> str:
    head, tail = value[:3], value[3:]
    return rng.choice((f"{head} {tail}", f"{head}-{tail}", f"PIN {value}", value.replace("0", "O")))


def _invalid_pin(rng: Random, value: str) -> str:
    return rng.choice(("000000", "XXXXXX", "0", "123", "99999", "1234567"))


def name_variant(rng: Random, name: str) -> str:
    """The name as a second clerk might enter it."""
    first, last = name.split()
    doubled = f"{first} {last[:2]}{last[1:]}"
    return rng.choice((f"{first[0]}. {last}", f"{last}, {first}", name.upper(), doubled, name))


DATE_FORMAT = StarterCorruption("date_format", "date_of_birth", _date_format)
PHONE_FORMAT = StarterCorruption("phone_format", "phone", _phone_format)
EMAIL_CASE = StarterCorruption("email_case", "email", _email_case)
STATE_TYPO = StarterCorruption("state_typo", "state", _typo)
COMPANY_TYPO = StarterCorruption("company_typo", "company", _typo)
MISSING_CITY = StarterCorruption("missing_city", "city", _blank)
MISSING_STATE = StarterCorruption("missing_state", "state", _blank)
IMPOSSIBLE_DATE = StarterCorruption(
    "impossible_date", "date_of_birth", _impossible_date, recoverable=False
)
PIN_FORMAT = StarterCorruption("pin_format", "zip_code", _pin_format)
INVALID_PIN = StarterCorruption("invalid_pin", "zip_code", _invalid_pin, recoverable=False)
