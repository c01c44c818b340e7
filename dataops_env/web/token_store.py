"""Keeps what belongs to one visitor, under a token that nobody else can guess."""

import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from dataops_env.server.errors import Refusal


class Sized(Protocol):
    @property
    def size(self) -> int: ...


ItemT = TypeVar("ItemT", bound=Sized)


class TokenStore(Generic[ItemT]):
    """An item goes when it has been idle too long or, least recently used first, to make room."""

    def __init__(
        self,
        max_bytes: int,
        idle_seconds: float,
        when_gone: Refusal,
        on_discard: Callable[[ItemT], None] = lambda _: None,
    ) -> None:
        self._on_discard = on_discard
        self._max_bytes = max_bytes
        self._idle_seconds = idle_seconds
        self._when_gone = when_gone
        # Each item with its size and the time when it was last used, oldest first.
        self._items: OrderedDict[str, tuple[ItemT, int, float]] = OrderedDict()
        self._bytes = 0

    def add(self, item: ItemT) -> str:
        token = secrets.token_urlsafe(24)
        self.keep(token, item)
        return token

    def get(self, token: str) -> ItemT:
        self._tidy()
        if token not in self._items:
            raise Refusal(*self._when_gone.args)
        item = self._items[token][0]
        self.keep(token, item)
        return item

    def keep(self, token: str, item: ItemT) -> None:
        """Count the item as just used, at its present size."""
        self._remove(token)
        self._items[token] = item, item.size, time.monotonic()
        self._bytes += item.size
        self._tidy()

    def discard(self, token: str) -> None:
        if (item := self._remove(token)) is not None:
            self._on_discard(item)

    def _remove(self, token: str) -> ItemT | None:
        item, size, _ = self._items.pop(token, (None, 0, 0.0))
        self._bytes -= size
        return item

    def _tidy(self) -> None:
        cutoff = time.monotonic() - self._idle_seconds
        while self._items:
            token, (_, _, used_at) = next(iter(self._items.items()))
            if used_at > cutoff and (self._bytes <= self._max_bytes or len(self._items) == 1):
                return
            self.discard(token)
