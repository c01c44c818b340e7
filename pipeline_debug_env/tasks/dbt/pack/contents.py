"""What a pack says of its project."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

FORMAT = 1


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="strings")


class Node(Record):
    # In lower case. It is also the node's table.
    name: str
    description: str = ""
    # The documented columns, and their descriptions.
    columns: dict[str, str] = {}
    # Compiled, with bare table names. A source has none.
    sql: str | None = None
    # Why a model can be neither broken nor edited, if that is so.
    read_only: str | None = None


class DataTest(Record):
    name: str
    node: str
    # One row and one column: the number of failures, 0 where the test passes.
    sql: str


class Figure(Record):
    """A value that an audit has signed off."""

    label: str
    model: str
    # One row and one column.
    sql: str


class Splice(NamedTuple):
    """New text for a stretch of a model's SQL as the pack has it."""

    start: int
    end: int
    text: str

    def overlaps(self, other: "Splice") -> bool:
        return self.start <= other.end and other.start <= self.end


def spliced(sql: str, splices: Iterable[Splice]) -> str:
    for start, end, text in sorted(splices, reverse=True):
        sql = sql[:start] + text + sql[end:]
    return sql


class Mutation(Record):
    """A fault that the import has seen to show, with what it does when it is the only one."""

    kind: str
    model: str
    splices: tuple[Splice, ...]
    # A model that it keeps from building.
    failed_model: str | None = None
    # Places in the pack's lists.
    failed_tests: tuple[int, ...] = ()
    # Of one model. At least one of them moves, and the others may reconcile.
    figures: tuple[int, ...] = ()
