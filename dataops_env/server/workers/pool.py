"""Bounded worker processes for heavy work. Threads would share the event loop's GIL."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from dataops_core.worker import Worker, WorkerDied
from dataops_env.server.errors import Refusal

ResultT = TypeVar("ResultT")

_log = logging.getLogger("uvicorn.error")


class _Lane:
    """Some workers, and as many threads to wait on their pipes."""

    def __init__(self, size: int) -> None:
        self.workers = [Worker() for _ in range(size)]
        self.threads = ThreadPoolExecutor(size, "dataops-worker")
        self._idle = list(self.workers)
        self._told: dict[Worker, list[Callable[[], object]]] = {}
        self._lock = threading.Lock()

    def use(self, job: Callable[[Worker], ResultT], prefer: Worker | None) -> ResultT:
        with self._lock:
            worker = prefer if prefer is not None and prefer in self._idle else self._idle[0]
            self._idle.remove(worker)
        try:
            try:
                return job(worker)
            except WorkerDied:  # a worker holds nothing that is not also here, so once more
                return job(worker)
        except WorkerDied:
            raise Refusal(503, "SERVER_BUSY", "The job's process died twice. Try again.") from None
        finally:
            self._release(worker)

    def tell(self, worker: Worker, call: Callable[[], object]) -> None:
        with self._lock:
            self._told.setdefault(worker, []).append(call)
        self.threads.submit(self._catch_up, worker)

    def _catch_up(self, worker: Worker) -> None:
        with self._lock:
            if worker not in self._idle:
                return  # the thread that has it makes the calls as it lets go
            self._idle.remove(worker)
        self._release(worker)

    def _release(self, worker: Worker) -> None:
        while True:
            with self._lock:
                calls = self._told.pop(worker, None)
                if calls is None:
                    self._idle.append(worker)
                    return
            for call in calls:
                try:
                    call()
                except Exception:
                    _log.exception("A call that nobody waits for failed")


class WorkerPool:
    """`size` workers for heavy jobs, and one more, so that quick jobs never wait behind those."""

    def __init__(self, size: int, max_jobs: int) -> None:
        self._heavy, self._quick = _Lane(size), _Lane(1)
        self._max_jobs = max_jobs
        self.heavy_jobs = 0

    async def run(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        """Call a function in a worker. It, its arguments and its result must pickle."""
        return await self.use(lambda worker: worker.call(function, *arguments))

    async def use(
        self, job: Callable[[Worker], ResultT], *, quick: bool = False, prefer: Worker | None = None
    ) -> ResultT:
        """Give a job one worker to itself: the preferred one, if that is free."""
        lane, weight = (self._quick, 0) if quick else (self._heavy, 1)
        if self.heavy_jobs + weight > self._max_jobs:
            raise Refusal.full(f"{self._max_jobs} heavy jobs")
        self.heavy_jobs += weight
        try:
            return await asyncio.wrap_future(lane.threads.submit(lane.use, job, prefer))
        finally:
            self.heavy_jobs -= weight

    def tell(self, worker: Worker, function: Callable[..., object], *arguments: Any) -> None:
        """Call a function in this very worker once it is free, and do not wait for it."""
        for lane in (self._heavy, self._quick):
            if worker in lane.workers:
                lane.tell(worker, lambda: worker.call(function, *arguments))

    def warm_up(self, prepare: Callable[[], None]) -> None:
        """Start every process in the background, so that no episode waits for its imports."""
        for lane in (self._heavy, self._quick):
            for worker in lane.workers:
                lane.threads.submit(lane.use, lambda each: each.call(prepare), worker)

    def close(self) -> None:
        """Finish the running jobs and end the processes. A later job starts them again."""
        lanes = (self._heavy, self._quick)
        self._heavy, self._quick = (_Lane(len(lane.workers)) for lane in lanes)
        for lane in lanes:
            lane.threads.shutdown(cancel_futures=True)
            for worker in lane.workers:
                worker.stop()
