"""A queue in which each kind of work gets an equal share of time: start-time fair queueing.

So a quick step waits for about one slow job of each kind, however many of those are waiting.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

ItemT = TypeVar("ItemT")


class FairQueue(Generic[ItemT]):
    def __init__(self) -> None:
        self._waiting: dict[Hashable, deque[ItemT]] = {}
        # The seconds that each kind has had. A kind saves none up while it has nothing waiting.
        self._used: dict[Hashable, float] = {}
        self._least_used = 0.0

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def __iter__(self) -> Iterator[ItemT]:
        for items in self._waiting.values():
            yield from items

    def add(self, kind: Hashable, item: ItemT) -> None:
        if kind not in self._waiting:
            self._waiting[kind] = deque()
            self._used[kind] = max(self._used.get(kind, 0.0), self._least_used)
        self._waiting[kind].append(item)

    def put_back(self, kind: Hashable, item: ItemT) -> None:
        """Return a popped item to the head of its kind."""
        self.add(kind, item)
        self._waiting[kind].rotate()

    def pop(self) -> ItemT | None:
        """The oldest item of the kind that has had the least time."""
        if not self._waiting:
            return None
        kind = min(self._waiting, key=self._used.__getitem__)
        self._least_used = self._used[kind]
        items = self._waiting[kind]
        if len(items) == 1:
            del self._waiting[kind]
        return items.popleft()

    def charge(self, kind: Hashable, seconds: float) -> None:
        """Count time against a kind that was popped. Negative seconds give some back."""
        self._used[kind] += seconds

    def forget_shares(self) -> None:
        """Only while nothing waits or is still to be charged."""
        self._used.clear()
