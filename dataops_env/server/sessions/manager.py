"""The one session manager: who holds an episode, within the limits on count, memory and idling."""

import time
from collections import OrderedDict
from collections.abc import Callable

import orjson

from dataops_core.catalog import Catalog
from dataops_core.episode import Step
from dataops_core.schemas import Json
from dataops_core.task import Setup
from dataops_env.server.errors import Refusal
from dataops_env.server.sessions.hosting import BASE_BYTES, Game, InlineGame, host
from dataops_env.server.settings import Settings
from dataops_env.server.wire import refuse_long_values
from dataops_env.server.workers.pool import WorkerPool

# What a message up to this size can add to an episode is within BASE_BYTES' margin.
_SMALL_MESSAGE = 512


class Session:
    __slots__ = ("expire", "game", "size", "used_at")

    def __init__(self, expire: Callable[[], None]) -> None:
        # Tells its owner that the manager has closed it.
        self.expire = expire
        self.game: Game | None = None
        self.size = 0
        self.used_at = time.monotonic()


class Sessions:
    def __init__(self, settings: Settings, pool: WorkerPool) -> None:
        self._settings = settings
        self._pool = pool
        self._small_message = min(_SMALL_MESSAGE, settings.max_value_chars)
        self._open: set[Session] = set()
        # Those that can be rebuilt, and so give way to others; the longest unused first.
        self._spare: OrderedDict[Session, None] = OrderedDict()
        self.memory = 0

    def __len__(self) -> int:
        return len(self._open)

    def open(self, expire: Callable[[], None]) -> Session:
        while len(self._open) >= self._settings.max_sessions:
            self._evict_or_refuse(f"{self._settings.max_sessions} sessions")
        session = Session(expire)
        self._open.add(session)
        return session

    def close(self, session: Session) -> None:
        self._open.discard(session)
        self._spare.pop(session, None)
        self._resize(session, 0)
        game, session.game = session.game, None
        if game is not None:
            game.close()

    def set_spare(self, session: Session, spare: bool) -> None:
        self._spare.pop(session, None)
        if spare and session in self._open:
            self._spare[session] = None

    async def reset(self, session: Session, catalog: Catalog, setup: Setup) -> Step:
        """The session's old episode stays until the new one is built and has room."""
        self._make_room(BASE_BYTES - session.size)
        game, opening = await host(catalog, self._pool, setup)
        unused: Game | None = game
        try:
            self._make_room(game.size - session.size)
            if session in self._open:
                unused, session.game = session.game, game
                self._resize(session, game.size)
        finally:
            if unused is not None:
                unused.close()
        return opening

    async def step(self, session: Session, action: Json, message_size: int) -> Step:
        """Play a caller's action, within the limits. A refusal changes nothing."""
        game = session.game
        if game is None:
            raise Refusal(400, "SESSION_ERROR", "There is no episode yet. Send a reset first.")
        if message_size > self._small_message:
            refuse_long_values(action, game.setup, self._settings.max_value_chars)
            self._make_room(message_size if message_size > _SMALL_MESSAGE else 0)
        if isinstance(game, InlineGame):
            step = game.episode.step(action)
        else:
            step = await game.step(action, self._make_room)
        self._account(session, game, step, message_size)
        return step

    async def replay(self, session: Session, game: Game, action: bytes) -> None:
        """Play an action that was admitted before."""
        self._account(session, game, await game.step(orjson.loads(action)), len(action))

    def expire_idle(self) -> None:
        cutoff = time.monotonic() - self._settings.idle_timeout
        for session in [each for each in self._open if each.used_at < cutoff]:
            self.close(session)
            session.expire()

    def _account(self, session: Session, game: Game, step: Step, message_size: int) -> None:
        long = message_size > _SMALL_MESSAGE
        if long and isinstance(game, InlineGame) and not (step.done or step.was_invalid):
            game.size += message_size
        if game.size != session.size and session in self._open:
            self._resize(session, game.size)

    def _make_room(self, size: int) -> None:
        limit = self._settings.max_memory
        while size > 0 and self.memory + size > limit:
            self._evict_or_refuse(f"{limit:,} bytes of episode memory")

    def _evict_or_refuse(self, limit: str) -> None:
        if not self._spare:
            raise Refusal.full(limit)
        session = next(iter(self._spare))
        self.close(session)
        session.expire()

    def _resize(self, session: Session, size: int) -> None:
        self.memory += size - session.size
        session.size = size
