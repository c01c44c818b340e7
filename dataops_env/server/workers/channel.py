"""Calls to one worker process, one at a time, that do not block the event loop."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from dataops_core.worker import HEADER_BYTES, Worker, WorkerDied

# All that a pipe holds on Linux.
_READ_BYTES = 64 * 1024


class PipeChannel:
    """The event loop itself waits on the pipes. A thread in between costs more than a step."""

    def __init__(
        self, on_answer: Callable[[bytes], None], on_death: Callable[[bool], None]
    ) -> None:
        """`on_death` is told whether the process had the whole call, and so may have died of it."""
        self._on_answer, self._on_death = on_answer, on_death
        self._worker = Worker()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._calls = self._answers = -1
        self._unsent = memoryview(b"")
        self._received = bytearray()

    def send(self, call: bytes) -> None:
        if self._calls < 0:
            self._calls, self._answers = (pipe.fileno() for pipe in self._worker.pipes())
            os.set_blocking(self._calls, False)
            os.set_blocking(self._answers, False)
        self.follow_loop()
        self._unsent = memoryview(call)
        self._write()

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
        self._unsent, self._received = memoryview(b""), bytearray()
        self._worker.stop()

    def _leave_loop(self) -> None:
        loop, self._loop = self._loop, None
        if loop is not None and not loop.is_closed():
            loop.remove_reader(self._answers)
            loop.remove_writer(self._calls)

    def _write(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):  # `_read` learns of a death
            self._unsent = self._unsent[os.write(self._calls, self._unsent) :]
        if self._unsent:
            asyncio.get_running_loop().add_writer(self._calls, self._write_rest)

    def _write_rest(self) -> None:
        asyncio.get_running_loop().remove_writer(self._calls)
        self._write()

    def _read(self) -> None:
        try:
            data = os.read(self._answers, _READ_BYTES)
        except BlockingIOError:
            return
        if not data:
            had_call = not self._unsent
            self.stop()
            self._on_death(had_call)
            return
        received = self._received
        received += data
        if len(received) == HEADER_BYTES + int.from_bytes(received[:HEADER_BYTES]):
            self._received = bytearray()
            self._on_answer(bytes(memoryview(received)[HEADER_BYTES:]))


class ThreadChannel:
    """The same for Windows, whose event loop cannot wait on these pipes."""

    def __init__(
        self, on_answer: Callable[[bytes], None], on_death: Callable[[bool], None]
    ) -> None:
        self._on_answer, self._on_death = on_answer, on_death
        self._worker = Worker()
        self._exchange: asyncio.Future[bytes] | None = None

    def send(self, call: bytes) -> None:
        loop = asyncio.get_running_loop()
        self._exchange = loop.run_in_executor(None, self._worker.exchange, call)
        self._exchange.add_done_callback(self._finish)

    def follow_loop(self) -> None:
        if self._exchange and self._exchange.get_loop() is not asyncio.get_running_loop():
            self.stop()
            self._on_death(False)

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
            self._on_death(True)
        else:
            self._on_answer(answer)


Channel = ThreadChannel if sys.platform == "win32" else PipeChannel
