"""Builds once what the episodes of a seed have in common, such as the rollouts of a group.

A shared value lives while an episode holds its `Shared`. The last few are also kept, for rollouts
that are played one after another.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from dataops_core.memory import memory_of, reports_memory
from dataops_core.task import Setup

ValueT = TypeVar("ValueT")
PartT = TypeVar("PartT")

RECENT_COUNT = 8
RECENT_BYTES = 32 * 1024**2


class Shared(Generic[ValueT]):
    """What `share` gives. Episodes on any thread read `value`, and none may change it.

    A pickled copy has the value to itself, and builds its parts again.
    """

    value: ValueT

    def __init__(self, arguments: tuple[object, ...] = ()) -> None:
        # Their ids are in the key, so they must not be freed and their ids used again.
        self._arguments = arguments
        self._lock = threading.RLock()
        self._parts: dict[Hashable, Any] = {}
        self._part_bytes = self._reserved_bytes = 0
        self._value_bytes: int | None = None
        # What the value and its parts took, by which a server judges building them elsewhere.
        self.build_seconds = 0.0

    def part(self, name: Hashable, build: Callable[[], PartT]) -> PartT:
        """Something that not every episode needs, built when the first one asks for it.

        Args:
            name: With the value, it decides the part. Parts are never dropped, so an agent must
                not be able to make up names.
            build: Makes the part. If it raises, the next caller tries again.
        """
        if name not in self._parts:
            with self._lock:
                if name not in self._parts:
                    started = time.perf_counter()
                    built = build()
                    self.build_seconds += time.perf_counter() - started
                    self._part_bytes += memory_of(built)
                    self._parts[name] = built
        part: PartT = self._parts[name]
        return part

    def reserve(self, part_bytes: int) -> None:
        """Count the parts as at least this, so that a server has room for them from the reset on.

        Args:
            part_bytes: About what they come to in ordinary play.
        """
        self._reserved_bytes = part_bytes

    def size(self) -> int:
        """The bytes of the value, and of the parts that are built or reserved."""
        if self._value_bytes is None or reports_memory(self.value):
            self._value_bytes = memory_of(self.value)
        return self._value_bytes + max(self._part_bytes, self._reserved_bytes)

    def memory_bytes(self) -> int:
        """It adds nothing to an episode that holds it: a server counts `size()` once for all."""
        return 0

    def __getstate__(self) -> tuple[ValueT]:
        return (self.value,)

    def __setstate__(self, state: tuple[ValueT]) -> None:
        Shared.__init__(self)
        (self.value,) = state


_lock = threading.Lock()
_live: WeakValueDictionary[Hashable, Shared[Any]] = WeakValueDictionary()
_recent: OrderedDict[Hashable, Shared[Any]] = OrderedDict()
_afresh = ContextVar("afresh", default=False)
_collected: ContextVar[list[Shared[Any]] | None] = ContextVar("collected", default=None)


def share(setup: Setup, build: Callable[..., ValueT], *arguments: object) -> Shared[ValueT]:
    """`build(*arguments, setup)`, built once for all setups with the same `instance_key`.

    The episode must keep the result, and not only its `value`.

    Args:
        setup: The episode's. `build` must not read its reward mode or its episode id.
        build: A module's function. If it raises, the next caller tries again.
        arguments: The task's own objects, such as its generator. They are told apart by identity.
    """
    key = (setup.instance_key, build, *map(id, arguments))
    shared: Shared[ValueT] = Shared(arguments)
    if not _afresh.get():
        with _lock:
            shared = _live.setdefault(key, shared)
    with shared._lock:
        if not hasattr(shared, "value"):
            started = time.perf_counter()
            shared.value = build(*arguments, setup)
            shared.build_seconds += time.perf_counter() - started
    if not _afresh.get():
        _keep(key, shared)
    if (found := _collected.get()) is not None:
        found.append(shared)
    return shared


def _keep(key: Hashable, shared: Shared[Any]) -> None:
    if shared.size() > RECENT_BYTES:
        return
    with _lock:
        _recent[key] = shared
        _recent.move_to_end(key)
        while len(_recent) > RECENT_COUNT or sum(map(Shared.size, _recent.values())) > RECENT_BYTES:
            _recent.popitem(last=False)


@contextmanager
def afresh() -> Iterator[None]:
    """Episodes that this thread starts in here share nothing, with each other or with others.

    For a check that a seed gives the same episode twice, and for timing a first reset.
    """
    token = _afresh.set(True)
    try:
        yield
    finally:
        _afresh.reset(token)


@contextmanager
def collected() -> Iterator[list[Shared[Any]]]:
    """Lists what `share` gives this thread in here, which is how a server counts its memory."""
    found: list[Shared[Any]] = []
    token = _collected.set(found)
    try:
        yield found
    finally:
        _collected.reset(token)


def forget() -> None:
    """Later episodes share nothing with earlier ones, which keep what they hold."""
    with _lock:
        _live.clear()
        _recent.clear()
