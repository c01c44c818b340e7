"""An in-memory database, with a trusted connection and a guarded way to run an agent's SQL."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import ClassVar, Protocol, Self, TypeVar

import apsw

from dataops_core.engines.quoting import quote_name
from dataops_core.engines.results import RowLimit, Rows
from dataops_core.engines.sqlite.budget import Budget, Meter
from dataops_core.engines.sqlite.builtins import Builtins
from dataops_core.engines.sqlite.changes import AssignmentPolicy, Change, Touched
from dataops_core.engines.sqlite.helpers import HELPERS, Calls, Helper
from dataops_core.engines.sqlite.policy import Policy
from dataops_core.engines.sqlite.syntax import check_nothing_follows, checked_statement
from dataops_core.errors import InvalidAction

# SQLite's heap cap covers the whole process, so one thread at a time may have databases open.
_SQLITE_LOCK = threading.RLock()

NOT_UTF8 = "The statement holds or makes text that is not valid UTF-8."

_DEFAULT_LIMIT = RowLimit()
_LIMITS = {apsw.SQLITE_LIMIT_FUNCTION_ARG: 250, apsw.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 500}
# While every value is this short, no single instruction is slow.
_SHORT_VALUE_BYTES = 4000
_LONG_VALUE_BYTES = 2_000_000
_LONG_VALUE_PROGRAM = 50_000
_LEAST_ROW_BYTES = 150


class Recorder(Protocol):
    def record(self, write: apsw.PreUpdate) -> None: ...


RecorderT = TypeVar("RecorderT", bound=Recorder)


class Database:
    """Holds the process's SQLite lock until it is closed: keep an idle one as `serialize()`."""

    _HELPERS: ClassVar[tuple[Helper, ...]] = HELPERS

    def __init__(self, image: bytes | None = None, size: int | None = None) -> None:
        """Opens a database in memory.

        Args:
            image: What `serialize` gave. With none, it is empty.
            size: The bytes that budgets follow, where an agent's edits must not raise them. By
                default `size()`.
        """
        self._size = size
        self._meter: Meter | None = None
        self._builtins = Builtins(self._charge)
        _SQLITE_LOCK.acquire()
        try:
            self.connection = _configured(self._connect(image))
        except BaseException:
            _SQLITE_LOCK.release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self.connection.close()
            self._builtins.close()
        finally:
            _SQLITE_LOCK.release()

    def serialize(self) -> bytes:
        return self.connection.serialize("main")

    def size(self) -> int:
        """Its bytes, with a floor for each row: narrow rows take as many calls as wide ones."""
        connection = self.connection
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        counts = [f"SELECT count(*) FROM {quote_name(name)}" for (name,) in tables]
        rows: int = sum(connection.execute(count).get for count in counts)
        return max(self._bytes(), _LEAST_ROW_BYTES * rows)

    def select(
        self,
        sql: str,
        hidden: Iterable[str] = (),
        limit: RowLimit = _DEFAULT_LIMIT,
        spent: float = 0.0,
    ) -> Rows:
        """Run an agent's SELECT, outside any transaction. Any failure is an `InvalidAction`.

        Args:
            sql: One statement.
            hidden: Tables that it may not read.
            limit: The most rows and characters that a result may have.
            spent: Seconds of CPU time that earlier runs have used, and that this one goes without.
        """
        return self._untrusted(sql, Policy(hidden), limit, Change, spent)[0]

    def run(
        self, sql: str, table: str, protected: Iterable[str] = (), limit: RowLimit = _DEFAULT_LIMIT
    ) -> Rows | Change:
        """As `select`, but it may also update or delete rows of one table: all or nothing.

        Args:
            sql: One statement.
            table: The table that it may write to.
            protected: Columns that it may not update.
            limit: The most rows and characters that a result may have.
        """
        policy = Policy(writable=table, protected=protected)
        rows, change = self._untrusted(sql, policy, limit, Change)
        return rows if change is None else change

    def edit(self, sql: str, table: str, protected: tuple[str, ...] = ()) -> Rows | Touched:
        """As `run`, and quicker for a caller that reads the new values itself.

        Args:
            sql: One statement.
            table: The table that it may write to.
            protected: Columns that it may not update.
        """
        policy = AssignmentPolicy(table, protected)
        rows, touched = self._untrusted(
            sql, policy, _DEFAULT_LIMIT, lambda: Touched(policy.assigned)
        )
        return rows if touched is None else touched

    def _connect(self, image: bytes | None) -> apsw.Connection:
        connection = apsw.Connection(":memory:")
        if image:
            connection.deserialize("main", image)
        return connection

    def _budget(self, sql: str) -> Budget:
        return Budget.of(self._size or self.size(), self._bytes(), len(sql))

    def _untrusted(
        self,
        sql: str,
        policy: Policy,
        limit: RowLimit,
        recorder: Callable[[], RecorderT],
        spent: float = 0.0,
    ) -> tuple[Rows, RecorderT | None]:
        sql = checked_statement(sql, policy.keywords)
        connection = self.connection
        budget = self._budget(sql)
        self._meter = meter = Meter(replace(budget, cpu_seconds=budget.cpu_seconds - spent))
        self._builtins.guard_dates(connection)
        calls = Calls(meter.charge)
        for helper in self._HELPERS:
            helper.install(connection, calls)
        try:
            try:
                with self._guarded(policy, meter, {apsw.SQLITE_LIMIT_LENGTH: _SHORT_VALUE_BYTES}):
                    return self._execute(sql, limit, recorder())
            except apsw.TooBigError:
                # Long values are rare, so only they pay for metering SQLite's text searches.
                self._builtins.guard_searches(connection)
                limits = {
                    apsw.SQLITE_LIMIT_LENGTH: _LONG_VALUE_BYTES + 2 * len(sql.encode()),
                    apsw.SQLITE_LIMIT_VDBE_OP: _LONG_VALUE_PROGRAM,
                }
                with self._guarded(policy, meter, limits):
                    return self._execute(sql, limit, recorder())
        except (apsw.Error, MemoryError, UnicodeError) as error:
            raise InvalidAction(_explained(error, policy, meter)) from None
        finally:
            meter.lift()

    def _bytes(self) -> int:
        return int(self.connection.pragma("page_count") * self.connection.pragma("page_size"))

    @contextmanager
    def _guarded(self, policy: Policy, meter: Meter, limits: dict[int, int]) -> Iterator[None]:
        connection = self.connection
        connection.execute("BEGIN")
        before = {key: connection.limit(key, value) for key, value in (_LIMITS | limits).items()}
        connection.authorizer = policy
        ending = "ROLLBACK"
        try:
            with meter.watching(connection):
                yield
            ending = "COMMIT"
        finally:
            connection.authorizer = None
            connection.preupdate_hook(None)
            for key, value in before.items():
                connection.limit(key, value)
            if connection.in_transaction:
                connection.execute(ending)

    def _execute(
        self, sql: str, limit: RowLimit, writes: RecorderT
    ) -> tuple[Rows, RecorderT | None]:
        columns: list[str] = []
        change: RecorderT | None = None

        def prepared(cursor: apsw.Cursor, statement: str, _: object) -> bool:
            nonlocal change
            if cursor.has_vdbe:
                check_nothing_follows(sql[len(statement) :])
                columns.extend(name for name, _ in cursor.get_description())
                change = None if cursor.is_readonly else writes
            return True

        self.connection.preupdate_hook(writes.record)
        with closing(self.connection.cursor()) as cursor:
            cursor.exec_trace = prepared
            cursor.execute(sql, can_cache=False)
            return Rows.take(columns, cursor, limit), change

    def _charge(self, work: int) -> None:
        if self._meter is not None:
            self._meter.charge(work)


def _configured(connection: apsw.Connection) -> apsw.Connection:
    connection.drop_modules(None)
    connection.pragma("temp_store", "memory")
    # Otherwise a misspelt "column" is silently read as a string.
    connection.config(apsw.SQLITE_DBCONFIG_DQS_DML, 0)
    connection.config(apsw.SQLITE_DBCONFIG_DQS_DDL, 0)
    return connection


def _explained(error: Exception, policy: Policy, meter: Meter) -> str:
    if meter.stopped:
        return f"The statement was stopped: {meter.stopped}"
    if isinstance(error, MemoryError | apsw.NoMemError):
        return "The statement was stopped: out of memory. Make it smaller, or do less at once."
    if isinstance(error, apsw.FullError):
        return "There is no room for that. Drop a scratch table or an index, or keep less."
    if isinstance(error, UnicodeError):
        return NOT_UTF8
    if isinstance(error, apsw.BindingsError):
        return "The statement has a parameter (such as ? or :name). Write its value instead."
    message = f"SQLite: {str(error)[:300]}"
    if not message.endswith((".", "?")):
        message += "."
    return f"{message} {policy.refusal}" if policy.refusal else message
