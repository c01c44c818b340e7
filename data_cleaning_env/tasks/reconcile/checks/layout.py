"""Fact rows with every number as an integer, so that sums are exact on any platform."""

from collections.abc import Iterable, Sequence
from typing import Any

from data_cleaning_env.records.dataset import DataRow, Value
from data_cleaning_env.tasks.reconcile.model import Field, Schema

# A fact row with no id. A REAL number is in units of its last decimal.
Row = tuple[Any, ...]

MINUTES_A_DAY = 1440
# An agent may write any float, and scaling must not overflow.
_LARGEST = 1e30


def encode(field: Field, value: Any) -> Any:
    if value is not None and field.role == "number" and field.type == "REAL":
        return round(max(-_LARGEST, min(_LARGEST, value)) * 10**field.decimals)
    return 0 if field.role == "clock" and value == 2400 else value


def decode(field: Field, value: Any) -> Value:
    scaled = value is not None and field.role == "number" and field.type == "REAL"
    decoded: Value = value / 10**field.decimals if scaled else value
    return decoded


def minutes(clock: int) -> int:
    return clock // 100 * 60 + clock % 100


def clock_after(clock: int, later: int) -> int:
    hour, minute = divmod((minutes(clock) + later) % MINUTES_A_DAY, 60)
    return hour * 100 + minute


def put(row: Row, at: int, value: object) -> Row:
    return (*row[:at], value, *row[at + 1 :])


def swapped(row: Row, first: int, second: int) -> Row:
    return put(put(row, first, row[second]), second, row[first])


def differing(row: Row, other: Row) -> tuple[int, ...]:
    return tuple(at for at, value in enumerate(row) if value != other[at])


class Layout:
    """Where a schema's columns are in a row."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.fields = schema.fields
        self.at = {name: at for at, name in enumerate(schema.names)}
        self.feed = self.at[schema.feed] if schema.feed else None
        self.date = self.at[schema.date] if schema.date else None
        self.graded = tuple(at for at in self.at.values() if at != self.feed)
        self.key_columns = self.places(schema.key) or self.graded
        self.unique = bool(schema.key) and not schema.key_repeats
        # The columns of which one value's rows can go wrong together.
        self.scopes = self.places([schema.feed] if schema.feed else schema.batches)
        self._coded = [
            (at, each)
            for at, each in enumerate(self.fields)
            if each.role == "clock" or (each.role == "number" and each.type == "REAL")
        ]

    def places(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.at[name] for name in names)

    def encode(self, values: Sequence[Value]) -> Row:
        row = list(values)
        for at, field in self._coded:
            row[at] = encode(field, row[at])
        return tuple(row)

    def decode(self, row: Row) -> DataRow:
        values = list(row)
        for at, field in self._coded:
            values[at] = decode(field, values[at])
        return tuple(values)

    def key(self, row: Row) -> Row:
        return tuple([row[at] for at in self.key_columns])

    def content(self, row: Row) -> Row:
        """What is graded of a row: all but its feed."""
        return row if self.feed is None else put(row, self.feed, None)
