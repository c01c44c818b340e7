"""A process that runs one function at a time for the server, and the server's handle on it.

Not `ProcessPoolExecutor`: that cannot send a job to the process that has its episode loaded,
breaks for good when one process dies, and imports the caller's main module again.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import IO, Any, TypeVar

from dataops_core.errors import UsageError

ResultT = TypeVar("ResultT")

JOB_TIMEOUT_SECONDS = 240
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(Exception):
    """The process ended before it answered."""


class Worker:
    """One thread at a time may use it. A dead process is replaced at the next call."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        job = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        if self._process is None:
            command = [sys.executable, "-c", _START, *sys.path]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin is not None and self._process.stdout is not None
        try:
            _write(self._process.stdin, job)
            answer = _read(self._process.stdout)
        except (OSError, EOFError):
            self.stop()
            raise WorkerDied from None
        result: ResultT
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.communicate()


def serve() -> None:
    """The process's side. It ends when the server's pipe closes, even after a `kill -9`."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land in the answers
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # the server is finishing its steps in flight
    if hasattr(os, "nice"):
        os.nice(10)  # the event loop goes first
    try:
        while True:
            _write(answers, _run(_read(jobs)))
    except (EOFError, BrokenPipeError):
        os._exit(0)


def _run(job: bytes) -> bytes:
    faulthandler.dump_traceback_later(JOB_TIMEOUT_SECONDS, exit=True)
    try:
        function, arguments = pickle.loads(job)
        return pickle.dumps((function(*arguments), None), pickle.HIGHEST_PROTOCOL)
    except UsageError as error:
        return pickle.dumps((None, UsageError(str(error))))
    except Exception:
        return pickle.dumps((None, RuntimeError(f"In a worker:\n{traceback.format_exc()}")))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not message or len(message) < size:
        raise EOFError
    return message
