"""One worker process as the server sees it: the job that it runs, and those that wait for it."""

import asyncio
import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from dataops_core.worker import WorkerDied, decode_answer, encode_call
from dataops_env.server.workers.channel import Channel
from dataops_env.server.workers.fair_queue import FairQueue

_log = logging.getLogger("uvicorn.error")


@dataclass(slots=True, eq=False)
class Group:
    """The episodes in one worker that start from the same instance, which they share."""

    worker: "WorkerProcess"
    instance_key: Hashable
    episodes: int = 0
    # What the instance took to build, or None until one of them has started.
    build_seconds: float | None = None
    shared_bytes: int = 0


@dataclass(slots=True, eq=False)
class Job:
    # Jobs of one kind wait behind each other, and take turns with other kinds.
    kind: Hashable
    call: bytes
    heavy: bool = False
    # Its episode's group, and what that episode's actions would take to replay in another worker.
    group: Group | None = None
    replay_seconds: float = 0.0
    # None if nobody waits for it. A job whose answer is cancelled before its turn is not run.
    answer: asyncio.Future[bytes] | None = None

    @property
    def abandoned(self) -> bool:
        return self.answer is not None and self.answer.done()

    def fail(self, error: Exception) -> None:
        if self.answer is not None and not self.answer.done():
            self.answer.set_exception(error)


class NotRun(Exception):
    """The job did not start. It is to be sent again, to this worker."""

    def __init__(self, worker: "WorkerProcess") -> None:
        super().__init__()
        self.worker = worker


class WorkerProcess:
    def __init__(self, prepare: Callable[[], None]) -> None:
        """Each new process calls `prepare` first."""
        self._prepare = prepare
        self._started = False
        self._channel = Channel(self._answered, self._died)
        self.waiting = FairQueue[Job]()
        self.running: Job | None = None
        self.running_since = 0.0

    def start(self) -> None:
        if not self._started:
            self._started = True
            self.tell(self._prepare)

    def submit(self, job: Job) -> None:
        self._channel.follow_loop()
        self.start()
        self.waiting.add(job.kind, job)
        if self.running is None:
            self._run_next()

    def tell(self, function: Callable[..., None], *arguments: Any) -> None:
        """Call a function in the process, if there is one, and do not wait for it."""
        if self._started:
            self.submit(Job(function, encode_call(function, *arguments)))

    def stop(self) -> None:
        """A later job starts another process."""
        self._channel.stop()
        for job in self._forget_process():
            if job.answer is not None:
                job.answer.cancel()

    def _run_next(self) -> None:
        job = self.waiting.pop()
        while job is not None and job.abandoned:
            job = self.waiting.pop()
        self.running, self.running_since = job, time.monotonic()
        if job is not None:
            try:
                self._channel.send(job.call)
            except OSError as error:  # no process could be started
                for each in self._forget_process():
                    each.fail(error)

    def _answered(self, answer: bytes) -> None:
        job = self.running
        assert job is not None
        self.waiting.charge(job.kind, time.monotonic() - self.running_since)
        self._run_next()
        if job.answer is None:
            try:
                decode_answer(answer)
            except Exception:
                _log.exception("A call that nobody waits for failed")
        elif not job.abandoned:
            job.answer.set_result(answer)

    def _died(self, had_call: bool) -> None:
        _log.warning("A worker process ended. Its episodes will be rebuilt.")
        running = self.running
        # If it cannot even start, every job must learn so, or they would all try for ever.
        starting = running is not None and running.kind is self._prepare
        for job in self._forget_process():
            job.fail(WorkerDied() if starting or (job is running and had_call) else NotRun(self))

    def _forget_process(self) -> list[Job]:
        jobs = [self.running, *self.waiting] if self.running else list(self.waiting)
        self.running, self.waiting, self._started = None, FairQueue(), False
        return jobs
