"""The plain model of a pipeline and its incident: what a generator hands to an episode."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

Value = str | int | float | None
Row = tuple[Value, ...]
NodeType = Literal["data_source", "processor", "output"]


@dataclass(frozen=True, slots=True)
class Table:
    """Rows as they really are, whatever was declared."""

    columns: tuple[str, ...]
    rows: list[Row]


# The rows of every source, by its name.
Sources = Mapping[str, Table]


@dataclass(frozen=True, slots=True)
class Column:
    """A column as its node declares it."""

    name: str
    type: Literal["TEXT", "INTEGER", "REAL"]
    required: bool = False


@dataclass(frozen=True, slots=True)
class DataTest:
    """A test as dbt has them: a query for the rows that fail it."""

    name: str
    sql: str
    # Shown after the result, such as "failing since 2024-03-02".
    note: str = ""


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    contract: str
    columns: tuple[Column, ...]
    parents: tuple[str, ...] = ()
    # One SELECT over the parents. A source has none.
    sql: str | None = None
    tests: tuple[DataTest, ...] = ()
    # Whether rows that do not fit the declared columns crash the build.
    enforced: bool = False
    # When enforced, the columns that must be unique together.
    key: tuple[str, ...] = ()


class Pipeline:
    """Nodes in an order that builds: parents first, and the output last."""

    __slots__ = ("children", "nodes", "output")

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = {node.name: node for node in nodes}
        self.output = next(reversed(self.nodes))
        self.children: dict[str, list[str]] = {}
        for node in self:
            for parent in node.parents:
                self.children[parent].append(node.name)
            self.children[node.name] = []

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes.values())

    def __getitem__(self, name: str) -> Node:
        return self.nodes[name]

    def __len__(self) -> int:
        return len(self.nodes)

    def replacing(self, *nodes: Node) -> "Pipeline":
        """The pipeline with these in place of the nodes of their names."""
        return Pipeline((self.nodes | {node.name: node for node in nodes}).values())

    def node_type(self, name: str) -> NodeType:
        if name == self.output:
            return "output"
        return "data_source" if self[name].sql is None else "processor"

    def downstream(self, *names: str) -> list[str]:
        """These nodes and all that depend on them, in build order."""
        reached: dict[str, None] = {}
        for node in self:
            if node.name in names or any(parent in reached for parent in node.parents):
                reached[node.name] = None
        return list(reached)

    def distance(self, start: str, end: str) -> int:
        """Edges between two nodes, in either direction."""
        path = _shortest_path(start, end, lambda name: (*self[name].parents, *self.children[name]))
        return len(path) - 1 if path else len(self)

    def path_to_output(self, start: str) -> list[str]:
        return _shortest_path(start, self.output, self.children.__getitem__)


def _shortest_path(start: str, end: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    paths = {start: [start]}
    queue = [start]
    for name in queue:
        for neighbour in neighbours(name):
            if neighbour not in paths:
                paths[neighbour] = [*paths[name], neighbour]
                queue.append(neighbour)
    return paths.get(end, [])


@dataclass(frozen=True, slots=True)
class CodeChange:
    """An edit of a node's SQL, or of a source's loader."""

    date: str
    message: str
    # The lines taken out and put in, each after "- " or "+ ".
    diff: str = ""


@dataclass(frozen=True, slots=True)
class PastRun:
    date: str
    # Such as "ok", "failed" or "ok after 1 retry".
    status: str
    row_count: int | None
    # The mean of each numeric column, rounded.
    means: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class History:
    """Both lists run from the newest to the oldest. The first run is that of the incident."""

    changes: tuple[CodeChange, ...] = ()
    runs: tuple[PastRun, ...] = ()


@dataclass(frozen=True, slots=True)
class Repair:
    """What the judge of a fix needs."""

    # The root's SQL without its fault.
    right_sql: str
    # Another load of every source for each number from 0, with the decoys' faults. Must pickle.
    unseen_sources: Callable[[int], Sources]


@dataclass(frozen=True, slots=True)
class Incident:
    """A broken pipeline. The agent may see `pipeline` and `error_log`, and the rest is truth."""

    # As it runs today: with the fault and the decoys.
    pipeline: Pipeline
    error_log: str
    root: str
    fault_type: str
    explanation: str
