"""The pipes to one worker process, used without blocking the event loop."""

import asyncio
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from dataops_core.worker import HEADER, Worker, WorkerDied

# Each with the seconds that its call took. An empty one is of a call that was too late to start.
Answers = list[tuple[bytes, float]]

# The most that Linux lets a pipe hold, unless it is told otherwise.
_PIPE_BYTES = 1024**2


class PipeChannel:
    """The event loop itself waits on the pipes. A thread in between costs more than a step."""

    SENDS_AHEAD = True

    def __init__(self, on_answers: Callable[[Answers], None], on_death: Callable[[], None]) -> None:
        self._on_answers, self._on_death = on_answers, on_death
        self._worker = Worker()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._calls = self._answers = -1
        self._has_room_to_pause = False
        self._pause: asyncio.TimerHandle | None = None
        self._unsent, self._received = bytearray(), bytearray()
        self._buffer = memoryview(b"")

    @property
    def paused(self) -> bool:
        return self._pause is not None

    def send(self, calls: bytes) -> None:
        """Takes what `framed` gave, for one call or several."""
        if self._calls < 0:
            self._open()
        is_writing = bool(self._unsent)
        self._unsent += calls
        if not is_writing:
            self._write()

    def pause(self, seconds: float) -> None:
        """Let answers gather in the pipe for this long, without waking this process."""
        if self._has_room_to_pause and self._loop is not None:
            self._loop.remove_reader(self._answers)
            self._pause = self._loop.call_later(seconds, self._resume, self._loop)

    def follow_loop(self) -> None:
        """Without a lifespan, Starlette's test client runs each request on a loop of its own."""
        loop = asyncio.get_running_loop()
        if loop is not self._loop and self._calls >= 0:
            self._leave_loop()
            self._loop = loop
            loop.add_reader(self._answers, self._read)
            if self._unsent:
                loop.add_writer(self._calls, self._write_rest)

    def stop(self) -> None:
        self._leave_loop()
        self._calls = self._answers = -1
        self._unsent, self._received = bytearray(), bytearray()
        self._worker.stop()

    def _open(self) -> None:
        self._calls, self._answers = (pipe.fileno() for pipe in self._worker.pipes())
        os.set_blocking(self._calls, False)
        os.set_blocking(self._answers, False)
        self._buffer = memoryview(bytearray(_PIPE_BYTES))
        self._has_room_to_pause = _widen(self._answers)
        self.follow_loop()

    def _leave_loop(self) -> None:
        if self._pause is not None:
            self._pause.cancel()
        loop, self._loop, self._pause = self._loop, None, None
        if loop is not None and not loop.is_closed():
            loop.remove_reader(self._answers)
            loop.remove_writer(self._calls)

    def _write(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):  # `_read` learns of a death
            del self._unsent[: os.write(self._calls, self._unsent)]
        if self._unsent:
            asyncio.get_running_loop().add_writer(self._calls, self._write_rest)

    def _write_rest(self) -> None:
        asyncio.get_running_loop().remove_writer(self._calls)
        self._write()

    def _resume(self, loop: asyncio.AbstractEventLoop) -> None:
        self._pause = None
        loop.add_reader(self._answers, self._read)

    def _read(self) -> None:
        try:
            count = os.readv(self._answers, [self._buffer])
        except BlockingIOError:
            return
        if not count:
            self.stop()
            self._on_death()
            return
        self._received += self._buffer[:count]
        if answers := _take_answers(self._received):
            self._on_answers(answers)


def _widen(pipe: int) -> bool:
    """Whether it now holds the answers of a pause. With 64 KiB, the worker would wait too."""
    if sys.platform == "linux":
        import fcntl

        with suppress(PermissionError):  # past this user's limit for all pipes
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
            return True
    return False


def _take_answers(received: bytearray) -> Answers:
    """Removes those that are whole."""
    answers, taken = [], 0
    with memoryview(received) as view:
        while (start := taken + HEADER.size) <= len(view):
            size, seconds = HEADER.unpack_from(view, taken)
            if start + size > len(view):
                break
            taken = start + size
            answers.append((bytes(view[start:taken]), seconds))
    del received[:taken]
    return answers


class ThreadChannel:
    """The same for Windows, whose event loop cannot wait on these pipes: one call at a time."""

    SENDS_AHEAD = paused = False

    def __init__(self, on_answers: Callable[[Answers], None], on_death: Callable[[], None]) -> None:
        self._on_answers, self._on_death = on_answers, on_death
        self._worker = Worker()
        self._exchange: asyncio.Future[bytes] | None = None
        self._started = 0.0

    def send(self, calls: bytes) -> None:
        loop, self._started = asyncio.get_running_loop(), time.perf_counter()
        self._exchange = loop.run_in_executor(None, self._worker.exchange, calls[HEADER.size :])
        self._exchange.add_done_callback(self._finish)

    def pause(self, seconds: float) -> None:
        """One answer at a time has nothing to wait for."""

    def follow_loop(self) -> None:
        if self._exchange and self._exchange.get_loop() is not asyncio.get_running_loop():
            self.stop()
            self._on_death()

    def stop(self) -> None:
        exchange, self._exchange = self._exchange, None
        if exchange is not None:
            exchange.remove_done_callback(self._finish)
            exchange.cancel()
        worker, self._worker = self._worker, Worker()
        worker.stop()

    def _finish(self, exchange: asyncio.Future[bytes]) -> None:
        self._exchange = None
        try:
            answer = exchange.result()
        except WorkerDied:
            self._on_death()
        else:
            self._on_answers([(answer, time.perf_counter() - self._started)])


Channel = ThreadChannel if sys.platform == "win32" else PipeChannel
