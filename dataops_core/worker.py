"""A process that runs one function at a time for its parent, and the parent's handle on it.

Not `ProcessPoolExecutor`: that cannot send a job to the process that holds its episode, breaks for
good when one process dies, and imports the caller's main module again.
"""

import errno
import faulthandler
import math
import os
import pickle
import signal
import struct
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from typing import IO, Any, TypeVar

from dataops_core.errors import UsageError

ResultT = TypeVar("ResultT")

JOB_TIMEOUT_SECONDS = 240
# Each message begins with its length and a time. A call's is the `time.monotonic()` after which it
# is not to start, and then its answer is empty. An answer's is the seconds that the call took.
HEADER = struct.Struct("<Qd")
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(Exception):
    """The process ended before it answered."""


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def encode_call(function: Callable[..., object], *arguments: Any) -> bytes:
    return _encoded((function, arguments))


def framed(message: bytes, seconds: float = math.inf) -> bytes:
    return HEADER.pack(len(message), seconds) + message


def decode_answer(answer: bytes) -> Any:
    """What the function returned. If it raised, this does."""
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


class Worker:
    """One thread at a time may use it. A dead process is replaced at the next call."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        result: ResultT = decode_answer(self.exchange(encode_call(function, *arguments)))
        return result

    def exchange(self, call: bytes) -> bytes:
        """Takes what `encode_call` gave, and gives what `decode_answer` takes."""
        calls, answers = self.pipes()
        try:
            _write(calls, framed(call))
            return _read(answers)[0]
        except (OSError, EOFError):
            self.stop()
            raise WorkerDied from None

    def pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        """To the process and from it. It is started if it is not running."""
        if self._process is None:
            command = [sys.executable, "-c", _START, *sys.path]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin is not None and self._process.stdout is not None
        return self._process.stdin, self._process.stdout

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.communicate()


def serve() -> None:
    """The process's side. It ends when its parent's pipe closes, even after a `kill -9`."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land in the answers
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # the server is finishing its steps in flight
    if sys.platform != "win32":
        os.nice(10)  # the event loop goes first
        faulthandler.register(signal.SIGALRM, chain=True)  # says where it was, and then ends
    try:
        while True:
            call, deadline = _read(calls)
            started = time.monotonic()
            answer = _run(call) if started < deadline else b""
            _write(answers, framed(answer, time.monotonic() - started))
    except (EOFError, BrokenPipeError):
        os._exit(0)


def _run(call: bytes) -> bytes:
    _set_alarm(JOB_TIMEOUT_SECONDS)
    try:
        function, arguments = pickle.loads(call)
        return _encoded((function(*arguments), None))
    except UsageError as error:
        return _encoded((None, UsageError(str(error))))
    except Exception as error:
        if is_disk_full(error):
            return _encoded((None, error))
        return _encoded((None, RuntimeError(f"In a worker:\n{traceback.format_exc()}")))
    finally:
        _set_alarm(0)


def _set_alarm(seconds: int) -> None:
    """Not `faulthandler.dump_traceback_later`, whose thread costs more than most calls."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def _encoded(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


def _read(pipe: IO[bytes]) -> tuple[bytes, float]:
    size, seconds = HEADER.unpack(_read_exactly(pipe, HEADER.size))
    return _read_exactly(pipe, size), seconds


def _read_exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data
