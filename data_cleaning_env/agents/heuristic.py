"""Fixes formats only, one cell at a time: dates, phone numbers and the case of emails."""

import re
from datetime import date

from data_cleaning_env.play.actions import MOST_ROWS_VIEWED, fix_field, submit
from data_cleaning_env.tasks.starters.corruptions import MONTHS
from dataops_core.agent import Script
from dataops_core.schemas import Json

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+")
_PHONE = re.compile(r"(\+91 )?(?P<number>[0-9(][0-9() .-]+)")
_DATE = re.compile(r"(\w{1,9})[ ./-](\w{1,9}),?[ ./-]([0-9]{1,4})", re.ASCII)
_MONTH_NUMBERS = {name: at for at, month in enumerate(MONTHS, 1) for name in (month, month[:3])}


def heuristic(observation: Json) -> Script:
    wants_dashed_phones = "XXX-XXX-XXXX" in observation["task_description"]
    seen = 0
    while records := observation["records"]:
        for record in records:
            for column in observation["columns"]:
                value = record[column]
                is_phone = wants_dashed_phones and "phone" in column
                fixed = _phone(value) if is_phone else _email(value) or _date(value)
                if fixed and fixed != value:
                    yield fix_field(record["id"], column, fixed)
        seen += len(records)
        if seen >= observation["row_count"]:
            break
        observation = yield {"action_type": "view_rows", "offset": seen, "limit": MOST_ROWS_VIEWED}
    yield submit()


def _email(value: str) -> str | None:
    return value.lower() if _EMAIL.fullmatch(value) else None


def _phone(value: str) -> str | None:
    match = _PHONE.fullmatch(value)
    digits = re.sub("[^0-9]", "", match["number"]) if match else ""
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}" if len(digits) == 10 else None


def _date(value: str) -> str | None:
    """The date as YYYY-MM-DD, if it can be read in exactly one way."""
    match = _DATE.fullmatch(value)
    if match is None:
        return None
    a, b, c = match.groups()
    orders = [(a, b, c)] if len(c) < 4 else [(c, a, b), (c, b, a)]
    readings = {reading for order in orders if (reading := _iso(*order))}
    return readings.pop() if len(readings) == 1 else None


def _iso(year: str, month: str, day: str) -> str | None:
    try:
        found = date(int(year), _MONTH_NUMBERS.get(month) or int(month), int(day))
    except ValueError:
        return None
    return found.isoformat() if len(year) == 4 else None
