"""Guards around those of SQLite's own functions that read the clock or can run for minutes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import apsw

from dataops_core.errors import InvalidAction

DATE_FUNCTIONS = ("date", "datetime", "julianday", "strftime", "time", "timediff", "unixepoch")
# These take up to the product of their first two arguments' lengths, in one instruction.
_SEARCHES = (
    ("glob", 2),
    ("instr", 2),
    ("like", 2),
    ("like", 3),
    ("ltrim", 2),
    ("replace", 3),
    ("rtrim", 2),
    ("trim", 2),
)
_CALL_WORK = 7
_COMPARISONS_PER_WORK = 300
_MOST_DATES_KEPT = 20_000
_LONGEST_DATE_KEPT = 100


class Builtins:
    """Checks a call, then passes it to the real function on a connection without guards."""

    def __init__(self, charge: Callable[[int], None]) -> None:
        self._charge = charge
        self._plain: apsw.Connection | None = None
        # Columns repeat their dates. By function and arguments: the work, and the answer.
        self._dates: dict[tuple[str, tuple[Any, ...]], tuple[int, Any]] = {}

    def guard_dates(self, connection: apsw.Connection) -> None:
        for name in DATE_FUNCTIONS:
            connection.create_scalar_function(name, partial(self._date, name), deterministic=True)

    def guard_searches(self, connection: apsw.Connection) -> None:
        for name, count in _SEARCHES:
            guarded = partial(self._search, name)
            connection.create_scalar_function(name, guarded, count, deterministic=True)

    def close(self) -> None:
        if self._plain is not None:
            self._plain.close()

    def _date(self, name: str, *arguments: Any) -> Any:
        if known := self._dates.get((name, arguments)):
            self._charge(known[0])
            return known[1]
        chars = sum(map(_length, arguments))
        self._charge(work := _CALL_WORK + chars // 20)
        words = [_word(each) for each in (arguments[1:] if name == "strftime" else arguments)]
        moments = words if name == "timediff" else words[:1]
        if not moments or not {"now", "subsec", "subsecond"}.isdisjoint(moments):
            raise InvalidAction(f"{name}() cannot read the clock ('now') here. Give it a date.")
        if "localtime" in words or "utc" in words:
            raise InvalidAction(
                f"{name}() has no 'localtime' or 'utc' here. Give an offset, such as '+2 hours'."
            )
        result = self._call(name, arguments)
        # Only calls on text are kept: 1 and 1.0 are one key, but two formats to strftime.
        is_short_text = chars <= _LONGEST_DATE_KEPT and set(map(type, arguments)) == {str}
        if is_short_text and len(self._dates) < _MOST_DATES_KEPT:
            self._dates[name, arguments] = work, result
        return result

    def _search(self, name: str, *arguments: Any) -> Any:
        first, second = _length(arguments[0]), _length(arguments[1])
        self._charge(_CALL_WORK + (first + 1) * (second + 1) // _COMPARISONS_PER_WORK)
        return self._call(name, arguments)

    def _call(self, name: str, arguments: tuple[Any, ...]) -> Any:
        if self._plain is None:
            self._plain = apsw.Connection(":memory:")
        return self._plain.execute(
            f"SELECT {name}({','.join('?' * len(arguments))})", arguments
        ).get


def _length(value: object) -> int:
    return len(value) if isinstance(value, (str, bytes)) else 0


def _word(value: object) -> str:
    """An argument as SQLite's date functions compare it: a C string, in any letter case."""
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    return value.partition("\0")[0].lower() if isinstance(value, str) else ""
