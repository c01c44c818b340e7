"""Builds a pipeline on SQLite. A node may crash, and those behind it are then skipped."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import apsw

from dataops_core.engines.quoting import quote_name
from dataops_core.engines.sqlite import Database
from pipeline_debug_env.dag.pipeline import DataTest, Node, Pipeline, Row, Sources, Table, Value

# What bad SQL or bad rows raise, as opposed to a failure of the machine.
_BUILD_ERRORS = (apsw.SQLError, apsw.ConstraintError, apsw.MismatchError, apsw.TooBigError)
_STAGING = "_given_rows"


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A finished run, as it is kept while its episode is idle."""

    image: bytes
    errors: dict[str, str]
    skipped: list[str]
    # What a statement's budget follows. Working it out counts the rows of every table.
    size: int


class Run:
    """One build, as a context manager. Each node that built is a table of its name."""

    def __init__(self, pipeline: Pipeline, sources: Sources | Snapshot) -> None:
        """Build the pipeline from its sources' rows, or reopen an earlier run."""
        self.pipeline = pipeline
        self.errors: dict[str, str] = {}
        self.skipped: list[str] = []
        if isinstance(sources, Snapshot):
            self.database = Database(sources.image, sources.size)
            self.errors, self.skipped = dict(sources.errors), list(sources.skipped)
            return
        self.database = Database()
        try:
            self._build(pipeline.nodes, sources)
        except BaseException:
            self.database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def apply(self, nodes: Iterable[Node] = (), sources: Sources | None = None) -> None:
        """Replace nodes or rows, and rebuild only what depends on them.

        Rows given for a node that has SQL stand in for that SQL's result.
        """
        nodes, sources = list(nodes), sources or {}
        if nodes:
            self.pipeline = self.pipeline.replacing(*nodes)
        stale = self.pipeline.downstream(*(node.name for node in nodes), *sources)
        stale = [name for name in stale if self.pipeline[name].sql or name in sources]
        self.errors = {name: error for name, error in self.errors.items() if name not in stale}
        self.skipped = [name for name in self.skipped if name not in stale]
        for name in stale:
            self._execute(f"DROP TABLE IF EXISTS {quote_name(name)}")
        self._build(stale, sources)

    @contextmanager
    def variant(self, nodes: Iterable[Node] = (), sources: Sources | None = None) -> Iterator[Self]:
        """As `apply`, and undone afterwards."""
        before = self.pipeline, self.errors, self.skipped
        self._execute("SAVEPOINT variant")
        try:
            self.apply(nodes, sources)
            yield self
        finally:
            self._execute("ROLLBACK TO variant; RELEASE variant")
            self.pipeline, self.errors, self.skipped = before

    def snapshot(self) -> Snapshot:
        database = self.database
        return Snapshot(
            database.serialize(), dict(self.errors), list(self.skipped), database.size()
        )

    def built(self, name: str) -> bool:
        return name not in self.errors and name not in self.skipped

    def query(self, sql: str, params: Sequence[Value] = ()) -> list[Row]:
        """Trusted SQL only. An agent's goes through `database.select`."""
        return list(self.database.connection.execute(sql, params))

    def table(self, name: str) -> Table:
        return Table(self.columns(name), self.query(f"SELECT * FROM {quote_name(name)}"))

    def columns(self, name: str) -> tuple[str, ...]:
        return tuple(str(row[1]) for row in self.query(f"PRAGMA table_info({quote_name(name)})"))

    def row_count(self, name: str) -> int:
        return self._count(quote_name(name))

    def failures(self, test: DataTest) -> int | None:
        """How many rows fail the test, or None if it cannot run."""
        try:
            return self._count(f"({test.sql})")
        except _BUILD_ERRORS:
            return None

    def _count(self, rows: str) -> int:
        count: int = self.database.connection.execute(f"SELECT COUNT(*) FROM {rows}").get
        return count

    def _build(self, names: Iterable[str], given: Sources) -> None:
        with self.database.connection:
            for name in names:
                node = self.pipeline[name]
                if not all(map(self.built, node.parents)):
                    self.skipped.append(name)
                    continue
                try:
                    self._build_node(node, given)
                except _BUILD_ERRORS as error:
                    self.errors[name] = str(error)
                    self._execute(f"DROP TABLE IF EXISTS {quote_name(name)}")

    def _build_node(self, node: Node, given: Sources) -> None:
        if node.sql is not None and node.name not in given:
            self._materialize(node, node.sql)
        elif not node.enforced:
            self._load(node.name, given[node.name])
        else:
            self._load(_STAGING, given[node.name])
            try:
                self._materialize(node, f"SELECT * FROM {_STAGING}")
            finally:
                self._execute(f"DROP TABLE {_STAGING}")

    def _load(self, name: str, table: Table) -> None:
        # Columns without a type keep each value as it came, so a change of type stays visible.
        self._execute(f"CREATE TABLE {quote_name(name)} ({_names(table.columns)})")
        marks = ", ".join("?" * len(table.columns))
        insert = f"INSERT INTO {quote_name(name)} VALUES ({marks})"
        self.database.connection.executemany(insert, table.rows)

    def _materialize(self, node: Node, sql: str) -> None:
        table = quote_name(node.name)
        if not node.enforced:
            self._execute(f"CREATE TABLE {table} AS {sql}")
            return
        rules = [f"[{c.name}] {c.type}{' NOT NULL' if c.required else ''}" for c in node.columns]
        if node.key:
            rules.append(f"UNIQUE ({_names(node.key)})")
        # In brackets, a missing column is reported by its bare name.
        selected = ", ".join(f"[{column.name}]" for column in node.columns)
        self._execute(f"CREATE TABLE {table} ({', '.join(rules)}) STRICT")
        self._execute(f"INSERT INTO {table} SELECT {selected} FROM ({sql})")

    def _execute(self, sql: str) -> None:
        self.database.connection.execute(sql)


def _names(columns: Iterable[str]) -> str:
    return ", ".join(map(quote_name, columns))
