"""How a starter's nodes are written down: each column with its contract and its SQL."""

from dataclasses import dataclass
from typing import Literal

from pipeline_debug_env.dag.pipeline import Column, DataTest, Node

SOURCE = "A_source"


@dataclass(frozen=True)
class StarterColumn:
    name: str
    type: Literal["TEXT", "INTEGER", "REAL"]
    definition: str = "unchanged"
    # Absent when the column is selected by its name.
    expression: str | None = None

    @property
    def sql(self) -> str:
        return f"{self.expression} AS {self.name}" if self.expression else self.name


@dataclass(frozen=True)
class StarterModel:
    name: str
    # The contract's lines about rows. Those about columns come from the fields.
    about: tuple[str, ...]
    fields: tuple[StarterColumn, ...]
    parents: tuple[str, ...] = ()
    # The SQL's lines from FROM on.
    clauses: tuple[str, ...] = ()
    tests: tuple[DataTest, ...] = ()

    def node(self) -> Node:
        selected = ",\n".join(f"  {field.sql}" for field in self.fields)
        definitions = (f"- `{field.name}`: {field.definition}." for field in self.fields)
        return Node(
            name=self.name,
            contract="\n".join([*self.about, *definitions]),
            columns=tuple(Column(field.name, field.type, required=True) for field in self.fields),
            parents=self.parents,
            sql="\n".join(["SELECT", selected, *self.clauses]) if self.parents else None,
            tests=self.tests,
            enforced=self.name == "output",
        )


def never_null(node: str, column: str) -> DataTest:
    return DataTest(f"not_null_{column}", f"SELECT 1 FROM {node} WHERE {column} IS NULL")


def at_most(node: str, column: str, limit: int) -> DataTest:
    return DataTest(f"{column}_at_most_{limit}", f"SELECT 1 FROM {node} WHERE {column} > {limit}")
