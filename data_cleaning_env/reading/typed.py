"""Gives each column of a sheet a type. A column stays text unless one reading fits all of it."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from typing import TypeVar

from data_cleaning_env.reading.sheet import Sheet
from data_cleaning_env.records.dataset import Column, ColumnType, DataTable, Value
from dataops_core.errors import shown

# What a column of numbers or dates may have for a missing value. In text, NA may be Namibia.
_MISSING = frozenset({"", "na", "n/a", "#n/a", "null", "\\n", "nan", "none", "-"})
# With a leading zero or more digits than a float keeps, it is a code.
_WHOLE = "(?:0|[1-9][0-9]{0,14})"
# A plus before many digits starts a telephone number.
_SIGN = r"(?:-|\+(?![0-9]{7}))?"
_PLAIN = re.compile(rf"{_SIGN}(?:{_WHOLE}(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-][0-9]{{1,3}})?")
_CURRENCY = re.compile(r"^(-?)[$€£¥₹]\s?|\s?[$€£¥₹]$")
_BRACKETED = re.compile(r"^\((.*)\)$")
_TRAILING_MINUS = re.compile(r"^(.*)-$")
# Full-width digits and marks, and the minus sign.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF0B, 0xFF1A)} | {0x2212: ord("-")}
# By the mark before decimals, those that may stand between thousands.
_NUMBER_STYLES = {".": (",", " \xa0\u202f'’"), ",": (".", " \xa0\u202f'’")}
_DAY_NUMBER = re.compile("[345][0-9]{4}")
_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y"),
)
_CLOCK = re.compile(
    r",?[ T]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:\.0+)?)?(?:\s?([AaPp])[Mm]|Z)?$"
)
# Among numbers, one of these shows that the column holds codes.
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}|[0-9]+-[0-9]+|[A-Z]+[0-9][0-9A-Z ]*|[0-9]+[A-Z]")
# In a column of such a name, 250.1 and 250.10 are two codes.
_CODE_NAME = re.compile(r"(?:(?i:code|(?<![a-z])(?:id|key|no|nr|sku|version))|[a-z]I[Dd])\.?$")
_DOTTED = re.compile(r"[0-9]+\.[0-9]*[1-9]0*")
_SAMPLED = 50

ReadT = TypeVar("ReadT")
_Reading = dict[str, Value]


def typed_table(name: str, sheet: Sheet) -> tuple[DataTable, list[str]]:
    """With a remark on each column that looks like numbers or dates, and yet stays text."""
    cells = list(zip(*sheet.rows, strict=True))
    givens = [sorted(t for t in set(each) if t.strip().lower() not in _MISSING) for each in cells]
    names = _names(sheet)
    codes = {title for title, given in zip(names, givens, strict=True) if _are_codes(title, given)}
    readings = [{} if n in codes else _numbers(each) for n, each in zip(names, givens, strict=True)]
    # A column that reads in one way only shows how the file writes its numbers.
    marks = {mark for each in readings if len(each) == 1 for mark in each}
    usual = marks.pop() if len(marks) == 1 else None
    columns, values, remarks = [], [], []
    for title, texts, given, numbers in zip(names, cells, givens, readings, strict=True):
        if typed := _typed(given, _chosen(given, numbers, usual)):
            kind, reading = typed
            if kind == "INTEGER" and _are_day_numbers(title, given):
                remarks.append(f"{name}.{title} holds a spreadsheet's day numbers, not dates.")
        else:
            kind, reading = "TEXT", {text: text.strip() or None for text in set(texts)}
            if title not in codes and (cause := _why_text(given)):
                remarks.append(f"{name}.{title} stays text: {cause}.")
        columns.append(Column(title, kind))
        values.append(map(reading.get, texts))
    return DataTable(name, tuple(columns), list(zip(*values, strict=True))), remarks


def _names(sheet: Sheet) -> list[str]:
    """As a single table's, but `id` keeps its name."""
    names, written = list(sheet.columns), [name.strip() for name in sheet.header]
    if "id" in (lowered := [name.casefold() for name in written]):
        names[lowered.index("id")] = written[lowered.index("id")]
    return names


def _are_codes(title: str, given: list[str]) -> bool:
    return bool(_CODE_NAME.search(title)) and any(map(_DOTTED.fullmatch, given))


def _numbers(given: list[str]) -> dict[str, list[float]]:
    """The readings that fit all of a column, by the mark before decimals."""
    plain = _only_reading(given, [_plain_number])
    if plain and not any("." in text for text in given):
        return dict.fromkeys(_STYLED_NUMBERS, plain)
    found = {
        mark: plain if plain and mark == "." else _only_reading(given, readers)
        for mark, readers in _STYLED_NUMBERS.items()
    }
    return {mark: numbers for mark, numbers in found.items() if numbers}


def _chosen(
    given: list[str], numbers: dict[str, list[float]], usual: str | None
) -> list[float] | None:
    if len(numbers) < 2 or numbers["."] == numbers[","]:
        return next(iter(numbers.values()), None)
    return numbers[usual] if usual else _only_reading(given, [_plain_number])


def _are_day_numbers(title: str, given: list[str]) -> bool:
    return "date" in title.lower() and all(map(_DAY_NUMBER.fullmatch, given))


def _typed(given: list[str], numbers: list[float] | None) -> tuple[ColumnType, _Reading] | None:
    """A text that the reading lacks is NULL."""
    if numbers:
        if all(number.is_integer() and abs(number) < 1e15 for number in numbers):
            return "INTEGER", dict(zip(given, map(int, numbers), strict=True))
        return "REAL", dict(zip(given, numbers, strict=True))
    if times := _only_reading(given, _TIMES):
        if all(time.endswith(" 00:00:00") for time in times):
            times = [time[:10] for time in times]
        return "TEXT", dict(zip(given, times, strict=True))
    return None


def _why_text(given: list[str]) -> str | None:
    if any(map(_CODE.fullmatch, given)):
        return None
    sample = given[:: len(given) // _SAMPLED + 1]
    kinds: dict[str, Sequence[Callable[[str], object]]]
    kinds = {"number": [_plain_number, *chain(*_STYLED_NUMBERS.values())], "date": _TIMES}
    for what, readers in kinds.items():
        best = max(readers, key=lambda reader: sum(_fits(reader, text) for text in sample))
        if 2 * sum(_fits(best, text) for text in sample) > len(sample):
            if odd := next((text for text in given if not _fits(best, text)), None):
                return f"{shown(odd)} is no {what} like the rest"
            example = "1234.5" if what == "number" else "2024-12-31"
            return f"its {what}s can be read in two ways. Write them as in {example}"
    return None


def _fits(reader: Callable[[str], object], text: str) -> bool:
    return _only_reading([text], [reader]) is not None


def _only_reading(
    texts: Collection[str], readers: Sequence[Callable[[str], ReadT]]
) -> list[ReadT] | None:
    """None where two readers both fit and disagree, as on 1,234 or 01/02/2024."""
    readings = []
    for reader in readers:
        try:
            readings.append([reader(text.strip()) for text in texts])
        except ValueError:
            continue
    return readings[0] if readings and readings.count(readings[0]) == len(readings) else None


def _plain_number(text: str) -> float:
    if not _PLAIN.fullmatch(text) or math.isinf(float(text)):
        raise ValueError(text)
    # Spreadsheets keep 15 digits, so a sum such as 0.30000000000000004 reads the same from any.
    return float(f"{float(text):.15g}") + 0.0


def _style(thousands: str, point: str) -> re.Pattern[str]:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}}){{1,4}}"
    return re.compile(f"{_SIGN}(?:{_WHOLE}|{grouped})(?:[{point}][0-9]+)?")


def _styled_number(style: re.Pattern[str], thousands: str, point: str, text: str) -> float:
    signed = _TRAILING_MINUS.sub(r"-\1", _BRACKETED.sub(r"-\1", text.translate(_TO_ASCII)))
    bare = _CURRENCY.sub(r"\1", signed)
    if not style.fullmatch(bare):
        raise ValueError(text)
    return _plain_number(re.sub(f"[{thousands}]", "", bare).replace(point, "."))


@lru_cache(maxsize=4096)
def _day(layout: str, text: str) -> str:
    return datetime.strptime(text, layout).date().isoformat()


def _time(layout: str, text: str) -> str:
    """As YYYY-MM-DD HH:MM:SS. One with a fraction of a second, or an offset, does not fit."""
    if not (found := _CLOCK.search(text)):
        return f"{_day(layout, text)} 00:00:00"
    hour, minute, second, half = found.groups()
    hour = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return f"{_day(layout, text[: found.start()])} {hour:02}:{minute}:{second or '00'}"


_STYLED_NUMBERS = {
    point: [partial(_styled_number, _style(each, point), each, point) for each in thousands]
    for point, thousands in _NUMBER_STYLES.items()
}
_TIMES = [partial(_time, layout) for layout in _DAYS]
