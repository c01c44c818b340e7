"""Tables named by how they are made: a key is a hash of the SQL and of the inputs' keys."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from dataops_core.engines.results import Row

_TABLE_BYTES = 330


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """A recipe, not rows: Parquet bytes, or a SELECT over other tables."""

    key: str
    # A hidden table, and all that is made from it, is kept apart from those that agents query.
    hidden: bool
    source: str | bytes
    inputs: Mapping[str, "Table"]

    @classmethod
    def stored(cls, parquet: bytes, hidden: bool = False) -> "Table":
        return cls(key_of(b"hidden" if hidden else b"visible", parquet), hidden, parquet, {})

    @classmethod
    def query(cls, sql: str, inputs: Mapping[str, "Table"]) -> "Table":
        """`inputs` has each table that the SQL reads, by its folded name."""
        hidden = any(each.hidden for each in inputs.values())
        inputs = {name: each.as_hidden() if hidden else each for name, each in inputs.items()}
        named = sorted(f"{name}={each.key}".encode() for name, each in inputs.items())
        return cls(key_of(sql.encode(), *named), hidden, sql, inputs)

    def as_hidden(self) -> "Table":
        @cache  # a table is reached by many paths
        def twin(table: Table) -> Table:
            inputs = {name: twin(each) for name, each in table.inputs.items()}
            return Table(f"h{table.key}", True, table.source, inputs)

        return self if self.hidden else twin(self)

    def memory_bytes(self) -> int:
        """Its SQL or Parquet, and its inputs, are another's."""
        return _TABLE_BYTES


@dataclass(frozen=True, slots=True)
class Shape:
    # DuckDB's type of each column, in order.
    columns: Mapping[str, str]
    row_count: int


@dataclass(frozen=True, slots=True)
class Results:
    """Answers by their tables' keys, which are the same in every process."""

    shapes: dict[str, Shape]
    rows: dict[str, Row]


def key_of(*parts: bytes) -> str:
    return "t" + hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]
