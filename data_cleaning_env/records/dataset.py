"""A data set: named tables with typed cells, and what a family hands to an episode."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from dataops_core.task import Setup

ColumnType = Literal["INTEGER", "REAL", "TEXT"]
# Of its column's type, or None for NULL. A float is finite, and no text holds a NUL.
Value = int | float | str | None
DataRow = tuple[Value, ...]
# The writable tables by name, each with its rows in id order.
TableRows = Mapping[str, Sequence[DataRow]]


class Column(NamedTuple):
    name: str
    type: ColumnType
    # A few words for the brief, such as a unit.
    note: str = ""


ID = Column("id", "INTEGER")


@dataclass(frozen=True, slots=True)
class DataTable:
    """One table, as the agent first sees it.

    Args:
        name: Differs from the other tables' in more than letter case.
        columns: A writable table's first is `ID`.
        rows: A writable table's ids are distinct and above 0, and must tell nothing: shuffle the
            rows, then number them from 1. A read-only table is shown in the order given.
        writable: Whether the agent may update, delete and insert rows. It may start empty.
        description: A sentence or two for the brief's list of tables.
        editable: If given, only these columns can be updated, and no row deleted or inserted.
        indexes: The columns of each index that it starts with.
    """

    name: str
    columns: tuple[Column, ...]
    rows: Sequence[DataRow]
    writable: bool = False
    description: str = ""
    editable: tuple[str, ...] | None = None
    indexes: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        if self.writable and self.columns[0][:2] != ID[:2]:
            raise ValueError(f"The writable table {self.name} must start with an INTEGER id.")

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


@dataclass(frozen=True, slots=True)
class Tally:
    """How one kind of fault stands. An item that is as it started is neither right nor wrong.

    Args:
        kind: Its name in the grade's `by_kind`.
        items: The graded items: cells, links or rows. A kind with none has no weight.
        right: Those that are now right.
        wrong: Those given a wrong answer, and the sound data that a guess at this kind damaged.
            Each takes back one right item, and there may be more of them than `items`.
        ungraded: Items that the visible tables do not settle. They count neither way, and are not
            among `items`.
        explanation: What was planted, and what shows it. Only the final grade has it.
        misses: Each missed or wrong item in words. Only the final grade reads them, and only the
            first few, so a generator costs `shaped` nothing.
    """

    kind: str
    items: int
    right: int = 0
    wrong: int = 0
    ungraded: int = 0
    explanation: str = ""
    misses: Iterable[str] = ()


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that a grader says. `grading.tallies.outcome` turns it into a number.

    Args:
        tallies: One for each kind that the episode has.
        damage: Sound cells or rows that were harmed where no guess at any kind could have gained.
            Each costs an average item. Harm that a guess can cause belongs in that kind's `wrong`.
        damaged: That damage in words, read as `Tally.misses` is.
    """

    tallies: Sequence[Tally]
    damage: int = 0
    damaged: Iterable[str] = ()


class Grader(Protocol):
    """Holds the truth. It must pickle, and never change: episodes share it."""

    def assess(self, tables: TableRows) -> Assessment:
        """Judge the writable tables as they now are. `shaped` asks after each write.

        Any cell but an id may be NULL or any value of its column's type. An inserted row may have
        any free id, that of a deleted row too.
        """


@dataclass(frozen=True, eq=False)
class DatasetInstance:
    """One seed's tables with their truth. It never changes, since episodes share it.

    Args:
        tables: In the order that the brief lists them. One at least is writable.
        brief: The family's own prose: what the data is for, whom to trust, what right means, and
            the disclosed rules. The episode adds the tables with their first rows, the actions,
            the limits and the outcome's formula.
        grader: Holds the true rules.
        solution: SQL statements that reach outcome 1, fewer than the budget's actions.
            `play.datasets.statements.rewrite` writes them from a table's true rows.
        hidden_values: True values that nothing visible has reason to show, for the audit.
    """

    tables: tuple[DataTable, ...]
    brief: str
    grader: Grader
    solution: Sequence[str]
    hidden_values: Sequence[str] = ()

    def table(self, name: str) -> DataTable:
        return {table.name: table for table in self.tables}[name]


# Must pickle: a module's function, a partial of one, or an instance of a module's class.
GenerateDataset = Callable[[Setup], DatasetInstance]
