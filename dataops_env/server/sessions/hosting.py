"""Where a server keeps an episode: on the event loop if it is a starter, otherwise as bytes."""

import pickle
import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from dataops_core.actions import named_action
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode, Step
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task
from dataops_core.worker import Worker
from dataops_env.server import wire
from dataops_env.server.workers import jobs
from dataops_env.server.workers.jobs import History, Played, Snapshot
from dataops_env.server.workers.pool import WorkerPool

ResultT = TypeVar("ResultT")

# A starter's objects, or another episode's bookkeeping, as counted against the memory limit.
BASE_BYTES = 32 * 1024
# An episode up to this size loads in a few milliseconds.
_QUICK_SNAPSHOT_BYTES = 1024**2
# Up to this size, sending a snapshot costs less than asking whether it is needed.
_SMALL_SNAPSHOT_BYTES = 48 * 1024

_pickled_tasks: WeakKeyDictionary[Task, tuple[str, bytes]] = WeakKeyDictionary()


class InlineGame:
    __slots__ = ("episode", "setup", "size")

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.setup = episode.setup
        self.size = BASE_BYTES

    @property
    def done(self) -> bool:
        return self.episode.grade is not None

    async def step(self, action: Mapping[str, Any]) -> Step:
        return self.episode.step(action)

    async def read(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        return function(self.episode, *arguments)

    def state(self) -> Json:
        return self.episode.state()

    def close(self) -> None:
        self.episode.close()


class WorkerGame:
    """A snapshot and the actions since. Any worker can go on from these, so none is waited for.

    The server never unpickles the snapshot, and so never stalls on a large table.
    """

    def __init__(self, pool: WorkerPool, setup: Setup) -> None:
        self.setup = setup
        self._pool = pool
        self._key = uuid.uuid4().hex
        self._last_worker: Worker | None = None
        # The workers that may have a loaded copy, and whether they must be told when it is over.
        self._holders: set[Worker] = set()
        self._needs_closing = True
        self._snapshot = Snapshot(b"", 0.0)
        self._snapshot_position = 0
        self._actions: list[bytes] = []
        self._replay_seconds = 0.0
        self._state: Json = {}

    @property
    def size(self) -> int:
        return BASE_BYTES + len(self._snapshot.data) + sum(map(len, self._actions))

    @property
    def done(self) -> bool:
        return bool(self._state["done"])

    async def start(self, task: Task) -> Step:
        key = self._key

        def job(worker: Worker) -> Played | None:
            self._last_worker = worker
            self._holders.add(worker)
            if task not in _pickled_tasks:
                _pickled_tasks[task] = uuid.uuid4().hex, pickle.dumps(task)
            task_key, pickled = _pickled_tasks[task]
            arguments = (key, self.setup, task_key)
            played = worker.call(jobs.start, *arguments, None)
            return played or worker.call(jobs.start, *arguments, pickled)

        try:
            played = await self._pool.use(job)
        except BaseException:
            self.close()
            raise
        assert played is not None
        self._needs_closing = played.needs_closing
        return self._record(played)

    async def step(
        self, action: Mapping[str, Any], make_room: Callable[[int], None] | None = None
    ) -> Step:
        """One call at a time. A cancelled, failed or refused one leaves the episode as it was.

        `make_room` is asked for the bytes that a heavy action added, and may refuse.
        """
        stored = wire.dump_action(action)
        spec = named_action(action, self.setup.actions)
        heavy = spec is not None and spec.heavy
        quick = not heavy and len(self._snapshot.data) <= _QUICK_SNAPSHOT_BYTES
        seconds_to_spare = self._snapshot.seconds - self._replay_seconds
        try:
            played = await self._in_worker(quick, jobs.step, stored, seconds_to_spare)
            if make_room and played.snapshot and heavy and not played.step.done:
                make_room(BASE_BYTES + len(played.snapshot.data) - self.size)
        except BaseException:
            # A worker may have played the action all the same: its copy must not be used.
            self.close()
            self._key = uuid.uuid4().hex
            raise
        if not self.done:  # later steps change nothing, and no budget bounds them
            self._actions.append(stored)
        return self._record(played)

    async def read(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        """`function(episode, *arguments)`, which must change nothing."""
        found: tuple[ResultT] = await self._in_worker(False, jobs.read, function, *arguments)
        return found[0]

    def state(self) -> Json:
        return dict(self._state)

    def close(self) -> None:
        """Has the workers close their copies, without waiting for them."""
        while self._needs_closing and self._holders:
            self._pool.tell(self._holders.pop(), jobs.close, self._key)

    async def _in_worker(
        self, quick: bool, function: Callable[..., ResultT | None], *arguments: Any
    ) -> ResultT:
        snapshot = self._snapshot.data
        history = History(self._key, self._snapshot_position, list(self._actions), snapshot)

        def job(worker: Worker) -> ResultT | None:
            self._last_worker = self._last_worker if quick else worker
            self._holders.add(worker)
            result = None
            if len(snapshot) > _SMALL_SNAPSHOT_BYTES:
                result = worker.call(function, replace(history, snapshot=None), *arguments)
            return result or worker.call(function, history, *arguments)

        result = await self._pool.use(job, quick=quick, prefer=self._last_worker)
        assert result is not None
        return result

    def _record(self, played: Played) -> Step:
        self._state = played.state
        self._replay_seconds += played.seconds
        if played.snapshot is not None:
            self._snapshot = played.snapshot
            self._snapshot_position += len(self._actions)
            self._actions, self._replay_seconds = [], 0.0
        return played.step


Game = InlineGame | WorkerGame


async def host(
    catalog: Catalog, pool: WorkerPool, setup: Setup, task: Task | None = None
) -> tuple[Game, Step]:
    """Start an episode. `task` is for one that is not in the catalog, such as an upload."""
    task = task or catalog.task(setup.task_id, setup.task_version)
    if task.starter and not any(action.heavy for action in task.actions):
        episode = task.start(setup)
        return InlineGame(episode), episode.opening()
    game = WorkerGame(pool, setup)
    return game, await game.start(task)
