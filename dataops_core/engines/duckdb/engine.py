"""Tables named by how they are made, and the engine that builds each once and keeps it.

A table's key is a hash of its SQL and its inputs' keys. So episodes share whatever they have in
common, an edit rebuilds only what follows it, and a process that dies loses only a cache.
"""

import hashlib
import os
import tempfile
import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from dataops_core.engines.duckdb import limits
from dataops_core.engines.duckdb.limits import Failure
from dataops_core.engines.results import Row, RowLimit, Rows
from dataops_core.errors import InvalidAction, shown
from dataops_core.worker import Worker, WorkerDied

T = TypeVar("T")

_EVERYTHING = RowLimit(rows=2**62, chars=2**62)
_REMEMBERED = 20_000


class BuildError(InvalidAction):
    """DuckDB refused a statement. `key` is that of the table that failed, if one did."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


class Runaway(InvalidAction):
    """A statement met the cap on time or memory."""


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
        return cls(_key(b"hidden" if hidden else b"visible", parquet), hidden, parquet, {})

    @classmethod
    def query(cls, sql: str, inputs: Mapping[str, "Table"]) -> "Table":
        """`inputs` has each table that the SQL reads, by its folded name."""
        hidden = any(each.hidden for each in inputs.values())
        inputs = {name: each.as_hidden() if hidden else each for name, each in inputs.items()}
        named = sorted(f"{name}={each.key}".encode() for name, each in inputs.items())
        return cls(_key(sql.encode(), *named), hidden, sql, inputs)

    def as_hidden(self) -> "Table":
        if self.hidden:
            return self
        inputs = {name: each.as_hidden() for name, each in self.inputs.items()}
        return Table(f"h{self.key}", True, self.source, inputs)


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


def _key(*parts: bytes) -> str:
    return "t" + hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def _in_process(function: str, *arguments: Any) -> Any:
    """Only the engine's process imports DuckDB."""
    from dataops_core.engines.duckdb import database

    return getattr(database, function)(*arguments)


class Engine:
    """Safe to share between threads, which take turns."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._worker: Worker | None = None
        self._exchange = Path(tempfile.gettempdir(), f"dataops-{uuid.uuid4().hex}.parquet")
        # The tables that the process holds, the least recently used first.
        self._held: OrderedDict[str, tuple[Table, Shape]] = OrderedDict()
        self._cells = 0
        # Small results, which outlive the tables that they came from.
        self._results: OrderedDict[tuple[str, str], Any] = OrderedDict()
        # Results from an earlier process, and those being noted for a later one.
        self._known: dict[tuple[str, str], Any] = {}
        self._recorded: Results | None = None
        self._seconds_left: float | None = None

    def references(self, sql: str) -> tuple[str, ...]:
        """The folded names of the tables that SQL reads. `InvalidAction` if it may not run."""
        if len(sql) > limits.MAX_SQL_CHARS:
            raise InvalidAction(
                f"The SQL has {len(sql):,} characters; the limit is {limits.MAX_SQL_CHARS:,}."
            )
        key = _key(sql.encode())
        return self._remembered("references", key, lambda: self._references_of(sql))

    def shape(self, table: Table) -> Shape:
        """Raises `BuildError` if the table, or one that it reads, does not build."""
        shape = self._remembered("shape", table.key, lambda: self._build(table))
        if self._recorded:
            self._recorded.shapes[table.key] = shape
        return shape

    def prepare(self, table: Table) -> None:
        """Build a table's inputs now, so that a time limit counts only the table's own SQL."""
        self._retried(lambda: [self._build(each) for each in table.inputs.values()])

    def select(self, query: Table, limit: RowLimit = _EVERYTHING) -> Rows:
        """The rows of a query, which is not stored. Values are as JSON can hold them."""
        rows: Rows = self._retried(lambda: self._run(query, "select", query.source, limit=limit))
        return rows

    def row(self, query: Table) -> Row:
        """The one row of a query of aggregates, which is remembered."""
        row = self._remembered("row", query.key, lambda: self.select(query).rows[0])
        if self._recorded:
            self._recorded.rows[query.key] = row
        return row

    def rows(self, query: Table) -> Rows:
        """As `select`, for a short result that is asked for often. It is remembered."""
        return self._remembered("rows", query.key, lambda: self.select(query))

    def parquet(self, table: Table) -> bytes:
        def export() -> Any:
            self._build(table)
            return self._call(table.hidden, "export", table.key)

        exported: bytes = self._retried(export)
        return exported

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """All that runs inside shares this much CPU time. Past it, `Runaway` is raised."""
        with self._lock:
            outer, self._seconds_left = self._seconds_left, seconds
            try:
                yield
            finally:
                self._seconds_left = outer

    @contextmanager
    def recording(self) -> Iterator["Results"]:
        """Notes each `shape` and `row` that is asked for inside."""
        with self._lock:
            self._recorded = Results({}, {})
            try:
                yield self._recorded
            finally:
                self._recorded = None

    def remember(self, results: "Results") -> None:
        """Answer from these, and build nothing for them."""
        with self._lock:
            self._known |= {("shape", key): shape for key, shape in results.shapes.items()}
            self._known |= {("row", key): row for key, row in results.rows.items()}

    def close(self) -> None:
        """End the process. The next statement starts another."""
        with self._lock:
            worker, self._worker = self._worker, None
            if worker is not None:
                worker.stop()
            self._exchange.unlink(missing_ok=True)
            self._held.clear()
            self._cells = 0

    def _remembered(self, what: str, key: str, work: Callable[[], T]) -> T:
        with self._lock:
            if (what, key) in self._known:
                known: T = self._known[what, key]
                return known
            if (what, key) not in self._results:
                self._results[what, key] = self._retried(work)
                if len(self._results) > _REMEMBERED:
                    self._results.popitem(last=False)
            self._results.move_to_end((what, key))
            result: T = self._results[what, key]
            return result

    def _retried(self, work: Callable[[], T]) -> T:
        """Other episodes' tables may have filled the memory, so only a new process decides."""
        with self._lock:
            self._evict()
            try:
                return work()
            except MemoryError:
                pass
            try:
                return work()
            except MemoryError:
                cap = limits.MEMORY_BYTES // 1024**2
                raise Runaway(f"It was stopped: it needs more than {cap:,} MiB.") from None

    def _build(self, table: Table) -> Shape:
        if table.key in self._held:
            self._held.move_to_end(table.key)
            return self._held[table.key][1]
        if message := self._results.get(("error", table.key)):
            raise BuildError(message, table.key)
        try:
            method = "load" if isinstance(table.source, bytes) else "create"
            count = self._run(table, method, table.key, table.source)
        except BuildError as error:
            if error.key is None:
                error.key, self._results["error", table.key] = table.key, str(error)
            raise
        shape = Shape(self._call(table.hidden, "columns", table.key), count)
        self._held[table.key] = table, shape
        self._cells += count * len(shape.columns)
        return shape

    def _run(
        self, table: Table, method: str, *arguments: Any, limit: RowLimit | None = None
    ) -> Any:
        if isinstance(table.source, str):
            for each in table.inputs.values():
                self._build(each)
            for name in self._references_of(table.source):
                if name not in table.inputs:
                    raise BuildError(f"There is no table {shown(name)}.")
            arguments += ({name: each.key for name, each in table.inputs.items()},)
        return self._call(table.hidden, method, *arguments, *([limit] if limit else []))

    def _references_of(self, sql: str) -> tuple[str, ...]:
        """As `references`, in the middle of a build, when nothing may be evicted."""
        key = "references", _key(sql.encode())
        if key not in self._results:
            self._results[key] = self._call(False, "references", sql)
        names: tuple[str, ...] = self._results[key]
        return names

    def _evict(self) -> None:
        while self._cells > limits.CACHED_CELLS or len(self._held) > limits.CACHED_TABLES:
            key, (table, shape) = self._held.popitem(last=False)
            self._cells -= shape.row_count * len(shape.columns)
            self._call(table.hidden, "drop", [key])

    def _call(self, hidden: bool, method: str, *arguments: Any) -> Any:
        """Raises `MemoryError`, having ended the process, where a new one might do better."""
        left = self._seconds_left
        seconds = limits.STATEMENT_SECONDS if left is None else max(left, 0.001)
        started = time.monotonic()
        try:
            if self._worker is None:
                self._worker = Worker()
                self._worker.call(_in_process, "start", self._exchange)
                started = time.monotonic()
            result, used = self._worker.call(
                _in_process, "call", hidden, seconds, method, *arguments
            )
        except WorkerDied:
            timed_out = time.monotonic() - started >= seconds
            self.close()
            if timed_out:
                raise Runaway("It was stopped: it takes too long.") from None
            raise MemoryError from None
        except BaseException:  # an answer may still be in the pipe
            self.close()
            raise
        if left is not None:
            self._seconds_left = left - used
        if isinstance(result, Failure) and result.fatal:
            self.close()
            raise MemoryError
        if isinstance(result, Failure):
            raise BuildError(result.message)
        return result


@cache
def _engine_of(process_id: int) -> Engine:
    return Engine()


def engine() -> Engine:
    """This process's engine. A forked child gets its own."""
    return _engine_of(os.getpid())
