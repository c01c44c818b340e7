"""Episodes that no connection holds (REST and MCP). The journal is the record; memory a cache."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from dataops_core.catalog import Catalog
from dataops_core.episode import Step
from dataops_core.errors import UsageError
from dataops_core.schemas import Json
from dataops_core.task import Setup
from dataops_env.api import wire
from dataops_env.api.errors import Refusal
from dataops_env.api.hosting import Game
from dataops_env.api.journal import Entry, Journal
from dataops_env.api.sessions import Session, Sessions


@dataclass(slots=True)
class _Loaded:
    session: Session
    number: int = 0

    @property
    def game(self) -> Game:
        if self.session.game is None:
            raise _unknown_session()
        return self.session.game


def _unknown_session() -> Refusal:
    message = "No episode has this session_id: it is mistyped, or was idle too long. POST /reset."
    return Refusal(404, "SESSION_ERROR", message)


class StoredEpisodes:
    def __init__(self, sessions: Sessions, journal: Journal) -> None:
        self._sessions = sessions
        self._journal = journal
        self._loaded: dict[str, _Loaded] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def reset(
        self, catalog: Catalog, setup: Setup, session_id: str | None, local: bool
    ) -> tuple[str, Step]:
        """Start an episode, in place of that of `session_id` if the server knows that id."""
        if session_id is None or self._journal.find(session_id) is None:
            session_id = secrets.token_urlsafe(24)
        task = catalog.task(setup.task_id, setup.task_version)
        reset = {**setup.reset_arguments(), "episode_id": setup.episode_id}
        async with self._turn(session_id):
            loaded = self._load_empty(session_id)
            opening = await self._sessions.reset(loaded.session, catalog, setup)
            loaded.number = self._journal.begin(
                session_id, task.environment, reset, task.fingerprint, local
            )
        return session_id, opening

    async def step(self, catalog: Catalog, session_id: str, action: Json) -> Step:
        stored = wire.dump_action(action)
        async with self._turn(session_id):
            while True:
                loaded = await self._caught_up(catalog, session_id)
                before = loaded.game.state()
                step = await self._sessions.step(loaded.session, action, len(stored))
                if before["done"] or self._journal.append(
                    loaded.number, before["step_count"], stored, step.done
                ):
                    return step
                # Another worker's action came first. Play this one after it.
                self._unload(session_id)

    async def state(self, catalog: Catalog, session_id: str) -> Json:
        async with self._turn(session_id):
            loaded = await self._caught_up(catalog, session_id)
            self._journal.touch(loaded.number)
            return loaded.game.state()

    async def close(self, session_id: str) -> None:
        async with self._turn(session_id):
            if self._journal.find(session_id) is None:
                raise _unknown_session()
            self._journal.forget(session_id)
            self._unload(session_id)

    @asynccontextmanager
    async def _turn(self, session_id: str) -> AsyncIterator[None]:
        """One request at a time. Between requests, the episode may give its room to another."""
        async with self._locks.setdefault(session_id, asyncio.Lock()):
            self._set_spare(session_id, False)
            try:
                yield
            except BaseException:
                self._unload(session_id)  # it may be ahead of the journal
                raise
            self._set_spare(session_id, True)

    async def _caught_up(self, catalog: Catalog, session_id: str) -> _Loaded:
        entry = self._journal.find(session_id)
        if entry is None:
            raise _unknown_session()
        if entry.environment not in catalog.specs:
            message = f"This episode is of {entry.environment}. Use that prefix, or none."
            raise Refusal(409, "SESSION_ERROR", message)
        loaded = self._loaded.get(session_id)
        if loaded is None or loaded.number != entry.number:
            loaded = self._load_empty(session_id)
            await self._sessions.reset(loaded.session, catalog, _setup_of(entry, catalog))
            loaded.number = entry.number
        for action in self._journal.actions(entry.number, loaded.game.state()["step_count"]):
            await loaded.game.step(action)
        return loaded

    def _load_empty(self, session_id: str) -> _Loaded:
        self._unload(session_id)
        loaded = _Loaded(self._sessions.open(lambda: self._unload(session_id)))
        self._loaded[session_id] = loaded
        return loaded

    def _unload(self, session_id: str) -> None:
        if (loaded := self._loaded.pop(session_id, None)) is not None:
            self._sessions.close(loaded.session)

    def _set_spare(self, session_id: str, spare: bool) -> None:
        if (loaded := self._loaded.get(session_id)) is not None:
            loaded.session.used_at = time.monotonic()
            self._sessions.set_spare(loaded.session, spare)


def _setup_of(entry: Entry, catalog: Catalog) -> Setup:
    try:
        setup = catalog.prepare(entry.reset)
        if catalog.task(setup.task_id, setup.task_version).fingerprint != entry.fingerprint:
            raise UsageError(f"The files of {setup.task_id} have changed since it began.")
    except UsageError as error:
        raise Refusal(409, "SESSION_ERROR", f"This episode cannot be rebuilt. {error}") from None
    return setup
