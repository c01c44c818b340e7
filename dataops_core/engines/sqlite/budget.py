"""What one statement may spend, and the meter that stops it."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import apsw

from dataops_core import clock
from dataops_core.engines.sqlite.watchdog import WATCHDOG
from dataops_core.errors import InvalidAction

_MIB = 2**20
_INSTRUCTIONS_PER_CHECK = 10_000
# Counted work earns ten times the time that it takes or more, so the clock does not stop it.
_SECONDS_PER_INSTRUCTION = 1e-6
_SECONDS_PER_WORK = 10e-6
_ADVICE = (
    "Look for a join without a condition, a recursion without an end, or a subquery that runs "
    "again for every row: group once and join to that, as in UPDATE ... FROM."
)


@dataclass(frozen=True, slots=True)
class Budget:
    """Instructions and work are counted, so a replay fails where the run did."""

    instructions: int
    # Spent by functions written in Python. A unit is a little under a microsecond.
    work: int
    heap_bytes: int
    # The backstop for instructions that are each slow: time beyond what the counts have earned.
    cpu_seconds: float

    @classmethod
    def of(cls, size: int, database_bytes: int, sql_chars: int) -> "Budget":
        """Work follows `size` alone: a longer statement or a swollen table cannot buy more."""
        return cls(
            instructions=12_000_000 + size + 4 * sql_chars,
            work=max(700_000, size * 2 // 3),
            heap_bytes=64 * _MIB + 8 * (max(size, database_bytes) + 4 * sql_chars),
            # Parsing runs no instructions.
            cpu_seconds=0.8 * max(1, size / _MIB) + _SECONDS_PER_INSTRUCTION * sql_chars,
        )


class Meter:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._instructions = budget.instructions
        self._work = budget.work
        # Why the statement was stopped, once it has been.
        self.stopped: str | None = None
        self._timed_out = False
        self._cpu_clock = _cpu_clock()
        self._started = self._cpu_clock()
        # Read here, since the watchdog's thread does not know whether this is a replay.
        self._patience = clock.allowed(1)

    def charge(self, work: int) -> None:
        self._work -= work
        if self._work < 0:
            self.stopped = f"its function calls cost too much. {_ADVICE}"
        if self.stopped:
            raise InvalidAction(f"The statement was stopped: {self.stopped}")

    def lift(self) -> None:
        """After the statement, trusted SQL may call the same functions, free of charge."""
        self._work, self.stopped = sys.maxsize, None

    @contextmanager
    def watching(self, connection: apsw.Connection) -> Iterator[None]:
        """Hold the connection to the budget. The caller has the process's SQLite lock."""
        soft_limit = apsw.soft_heap_limit(-1)
        hard_limit = apsw.hard_heap_limit(apsw.memory_used() + self._budget.heap_bytes)
        connection.set_progress_handler(self._count_instructions, _INSTRUCTIONS_PER_CHECK)
        try:
            WATCHDOG.watch(partial(self._check_clock, connection))
            try:
                yield
            finally:
                WATCHDOG.release()
        except Exception:
            # Whatever the error says, the interrupt or the failed allocation may have caused it.
            if self._timed_out:
                raise clock.TimedOut.advising(_ADVICE) from None
            raise
        finally:
            apsw.hard_heap_limit(hard_limit)
            apsw.soft_heap_limit(soft_limit)
            connection.set_progress_handler(None)

    def _count_instructions(self) -> bool:
        self._instructions -= _INSTRUCTIONS_PER_CHECK
        if self._instructions < 0:
            self.stopped = f"it took too many steps. {_ADVICE}"
        return self.stopped is not None

    def _check_clock(self, connection: apsw.Connection) -> None:
        earned = (self._budget.instructions - self._instructions) * _SECONDS_PER_INSTRUCTION
        earned += (self._budget.work - self._work) * _SECONDS_PER_WORK
        spent = self._cpu_clock() - self._started
        if not self.stopped and spent > self._patience * (self._budget.cpu_seconds + earned):
            self._timed_out = True
            self.stopped = "it took too long."
            connection.interrupt()
            # SQLite notices an interrupt only between rows, but a failed allocation anywhere.
            apsw.hard_heap_limit(1)


def _cpu_clock() -> Callable[[], float]:
    """The calling thread's CPU time, which a busy machine does not stretch."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time
