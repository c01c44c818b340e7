"""Visitors' episodes and uploads, on the same engine and workers as the API's."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from data_cleaning_env.tasks import ENVIRONMENT as CLEANING
from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError, shown
from dataops_core.schemas import Json
from dataops_core.task import Task
from dataops_env.api import wire
from dataops_env.api.errors import Refusal
from dataops_env.api.hosting import Game, host
from dataops_env.api.pool import WorkerPool
from dataops_env.api.settings import Settings
from dataops_env.web import jobs
from dataops_env.web.download import Format, table_file
from dataops_env.web.frames import frame, task_json
from dataops_env.web.shelf import Shelf
from dataops_env.web.snippets import Replay
from dataops_env.web.uploads import File, Upload, read_upload

# Episodes and uploads may each take this share of `max_memory`, on top of what agents hold.
_MEMORY_SHARE = 8


class Choice(BaseModel):
    task_id: str
    # As typed. JavaScript's numbers cannot hold every seed.
    seed: str = ""
    reward_mode: str | None = None
    upload: str | None = None
    agent: str | None = Field(default=None, description="Who plays, if not the visitor")
    replaces: str = ""


@dataclass
class Seat:
    game: Game
    environment: str
    serve_flags: tuple[str, ...]
    agent: str | None
    # Those taken, and for an agent also those to come.
    actions: list[Json]
    action_bytes: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def size(self) -> int:
        return self.game.size + self.action_bytes

    @property
    def taken(self) -> int:
        count: int = self.game.state()["actions_taken"]
        return count


class Episodes:
    def __init__(
        self,
        catalog: Catalog,
        settings: Settings,
        pool: WorkerPool,
        run_long: Callable[..., Awaitable[Any]],
    ) -> None:
        self._catalog, self._settings, self._pool = catalog, settings, pool
        self._run_long = run_long
        limits = settings.max_memory // _MEMORY_SHARE, settings.idle_timeout
        self._seats = Shelf[Seat](
            *limits, Refusal(410, "EPISODE_EXPIRED", "The episode has expired. Start a new one.")
        )
        self._uploads = Shelf[Upload](
            *limits, Refusal(410, "UPLOAD_EXPIRED", "The table has expired. Upload it again.")
        )

    async def upload(self, files: Mapping[str, File]) -> Json:
        upload = await self._run_long(read_upload, files)
        return {**task_json(upload.task), "upload": self._uploads.add(upload)}

    async def start(self, choice: Choice) -> Json:
        upload = self._uploads.get(choice.upload) if choice.upload else None
        task = upload.task if upload else self._catalog.task(choice.task_id)
        arguments = {"seed": _seed(choice.seed, task), "reward_mode": choice.reward_mode}
        setup = jobs.catalog_of(task).prepare(arguments)
        actions = []
        if choice.agent:
            actions = await self._run_long(jobs.agent_actions, task, setup, choice.agent)
        game, opening = await host(self._catalog, self._pool, setup, task)
        seat = Seat(game, task.environment, upload.flags if upload else (), choice.agent, actions)
        seat.action_bytes = sum(len(wire.dump_action(action)) for action in actions)
        first = await frame(game, opening, None)
        self._seats.discard(choice.replaces)
        return {**first, "episode": self._seats.add(seat), "task": task_json(task)}

    async def step(self, token: str, action: Json | None) -> Json:
        """With no action, the agent takes its next."""
        seat = self._seats.get(token)
        async with seat.turn:
            if seat.game.state()["done"]:
                raise UsageError("The episode is over. Start a new one.")
            if seat.agent and action is None:
                action = seat.actions[seat.taken]
                step = await seat.game.step(action)
            elif seat.agent or action is None:
                raise UsageError(f"This episode is played by {seat.agent or 'you'}.")
            else:
                wire.refuse_long_values(action, seat.game.setup, self._settings.max_value_chars)
                size = len(wire.dump_action(action))
                step = await seat.game.step(action)
                seat.actions.append(action)
                seat.action_bytes += size
            self._seats.keep(token, seat)
            return await frame(seat.game, step, action)

    def snippets(self, token: str, address: str) -> Json:
        seat = self._seats.get(token)
        reset = seat.game.setup.reset_arguments()
        replay = Replay(
            seat.environment,
            {name: value for name, value in reset.items() if value is not None},
            seat.actions[: seat.taken],
            address,
            needs_key=bool(self._settings.api_key),
            serve_flags=seat.serve_flags,
        )
        return {"python": replay.python(), "curl": replay.curl()}

    async def download(self, token: str, file_format: Format) -> bytes:
        seat = self._seats.get(token)
        if seat.environment != CLEANING:
            raise UsageError("Only a cleaning episode has a table to download.")
        async with seat.turn:
            return await seat.game.read(table_file, file_format)


def _seed(text: str, task: Task) -> int | None:
    """Never left for the server to draw: that seed is secret, and a snippet would show it."""
    if re.fullmatch(r"[0-9]{1,20}", text.strip()):
        return int(text)
    if text.strip() or not task.starter:
        raise UsageError(f"A seed is a whole number from 0, not {shown(text)}.")
    return None
