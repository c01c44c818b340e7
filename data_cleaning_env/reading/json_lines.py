"""JSON Lines, and a JSON array of objects. A number keeps the digits it was written with."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from data_cleaning_env.reading.limits import check_shape
from data_cleaning_env.reading.sheet import Sheet
from dataops_core.errors import UsageError, shown

_BETWEEN_LINES = re.compile(r"\s*")
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")


class _Number(str):
    pass


def read_json(text: str) -> Sheet:
    """Columns stand in the order in which their keys first appear. An absent key is blank."""
    columns: dict[str, None] = {}
    records = []
    for record in _objects(text):
        columns.update(dict.fromkeys(record))
        records.append(record)
        check_shape(len(records), len(columns))
    return Sheet(tuple(columns), [[_text(each.get(key)) for key in columns] for each in records])


def _objects(text: str) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(
        parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_object
    )
    text = text.rstrip()
    at, end, between = len(text) - len(text.lstrip()), len(text), _BETWEEN_LINES
    if text.startswith("[", at) and text.endswith("]"):
        at, end, between = at + 1, end - 1, _BETWEEN_ITEMS
    while (gap := between.match(text, at)) and (start := gap.end()) < end:
        try:
            record, at = decoder.raw_decode(text, start)
            if not isinstance(record, dict):
                raise UsageError('is not an object such as {"column": "value"}')
        except (json.JSONDecodeError, RecursionError, UsageError) as error:
            line = text.count("\n", 0, start) + 1
            problem = error if isinstance(error, UsageError) else f"is not valid JSON ({error})"
            raise UsageError(f"the record on line {line} {problem}.") from None
        if record:
            yield record


def _object(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise UsageError(f"has the key {shown(key)} twice")
        found[key] = value
    return found


def _text(value: object) -> str:
    return "" if value is None else str(value) if isinstance(value, str) else _as_json(value)


def _as_json(value: object, depth: int = 0) -> str:
    if depth > 50:
        raise UsageError("a value is nested more than 50 deep.")
    if isinstance(value, list):
        return f"[{', '.join(_as_json(item, depth + 1) for item in value)}]"
    if isinstance(value, dict):
        members = (f"{_as_json(key)}: {_as_json(item, depth + 1)}" for key, item in value.items())
        return f"{{{', '.join(members)}}}"
    return str(value) if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
