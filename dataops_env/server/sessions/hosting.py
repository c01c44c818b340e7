"""Where a server keeps an episode: on the event loop if it is a starter, otherwise in a worker."""

from collections.abc import Callable
from typing import Any, TypeVar

import orjson

from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task
from dataops_env.server.sessions.memory import BASE_BYTES
from dataops_env.server.sessions.worker_game import WorkerGame
from dataops_env.server.wire import Answer
from dataops_env.server.workers.pool import WorkerPool

ResultT = TypeVar("ResultT")


class InlineGame:
    __slots__ = ("episode", "setup", "size")

    # It shares nothing that is counted.
    group = None

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.setup = episode.setup
        self.size = BASE_BYTES

    @property
    def done(self) -> bool:
        return self.episode.grade is not None

    async def step(self, action: Json) -> Answer:
        return Answer.of(self.episode.step(action))

    async def replay(self, stored: bytes) -> Answer:
        return Answer.of(self.episode.replay(orjson.loads(stored)))

    async def read(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        return function(self.episode, *arguments)

    def state(self) -> Json:
        return self.episode.state()

    def close(self) -> None:
        self.episode.close()


Game = InlineGame | WorkerGame


async def host(
    catalog: Catalog,
    pool: WorkerPool,
    setup: Setup,
    task: Task | None = None,
    close_at_end: bool = False,
) -> tuple[Game, Answer]:
    """Start an episode. `task` is for one that is not in the catalog, such as an upload."""
    task = task or catalog.task(setup.task_id, setup.task_version)
    if task.starter and not any(action.heavy for action in task.actions):
        episode = task.start(setup)
        return InlineGame(episode), Answer.of(episode.opening())
    game = WorkerGame(pool, task, setup, close_at_end)
    return game, await game.start()
