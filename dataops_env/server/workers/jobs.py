"""What a worker process does with episodes. All that it keeps is a cache."""

import gc
import pickle
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import orjson

from dataops_core.episode import Episode, Step
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.run.baseline import baseline_scores

ResultT = TypeVar("ResultT")

_CACHED_ITEMS = 128
# Counted as pickles; loaded objects are several times larger.
_CACHED_BYTES = 32 * 1024**2


@dataclass(slots=True)
class Snapshot:
    data: bytes
    # What it cost to make: the price of a new one, against that of replaying actions on this one.
    seconds: float


@dataclass(slots=True)
class History:
    """An episode as a snapshot taken after `position` steps, and the actions since."""

    key: str
    position: int
    actions: list[bytes]
    # Left out at first when it is large, since the worker may have the episode loaded.
    snapshot: bytes | None

    @property
    def end(self) -> int:
        return self.position + len(self.actions)


@dataclass(slots=True)
class Played:
    step: Step
    state: Json
    seconds: float
    snapshot: Snapshot | None
    needs_closing: bool


_cache: OrderedDict[str, tuple[Any, int]] = OrderedDict()


def _keep(key: str, value: object, size: int) -> None:
    _cache[key] = (value, size)
    held = sum(each for _, each in _cache.values())
    while len(_cache) > 1 and (len(_cache) > _CACHED_ITEMS or held > _CACHED_BYTES):
        oldest = next(iter(_cache))
        held -= _cache[oldest][1]
        close(oldest)


def close(key: str) -> None:
    """Take an item out of the cache, if it is there. An episode is closed."""
    value, _ = _cache.pop(key, (None, 0))
    if isinstance(value, tuple):
        value[0].close()


@contextmanager
def _closed_on_failure(episode: Episode) -> Iterator[None]:
    try:
        yield
    except BaseException:
        episode.close()
        raise


def _snapshot(episode: Episode) -> Snapshot:
    started = time.process_time()
    data = pickle.dumps(episode, pickle.HIGHEST_PROTOCOL)
    return Snapshot(data, time.process_time() - started)


def prepare() -> None:
    """Loading this function imported both environments; the collector can skip all that."""
    gc.freeze()


def start(key: str, setup: Setup, task_key: str, pickled_task: bytes | None) -> Played | None:
    """Build an episode. Returns None if the caller must send the task."""
    task: Task
    if task_key in _cache:
        task, size = _cache.pop(task_key)
    elif pickled_task is not None:
        task, size = pickle.loads(pickled_task), len(pickled_task)
    else:
        return None
    _keep(task_key, task, size)
    episode = task.start(setup)
    with _closed_on_failure(episode):
        opening = episode.opening()
        snapshot = _snapshot(episode)
    _keep(key, (episode, 0), len(snapshot.data))
    return Played(opening, episode.state(), 0.0, snapshot, episode.needs_closing)


def step(history: History, action: bytes, seconds_to_spare: float) -> Played | None:
    """Play an action. Returns None if the caller must send the snapshot."""
    if (found := _take(history)) is None:
        return None
    episode, size = found
    with _closed_on_failure(episode):
        started = time.process_time()
        result = episode.step(orjson.loads(action))
        seconds = time.process_time() - started
        fresh = _snapshot(episode) if seconds > seconds_to_spare else None
    if result.done:
        episode.close()
    else:
        _keep(history.key, (episode, history.end + 1), size)
    return Played(result, episode.state(), seconds, fresh, episode.needs_closing)


def read(
    history: History, function: Callable[..., ResultT], *arguments: Any
) -> tuple[ResultT] | None:
    """Call a function that changes nothing. Returns None if the caller must send the snapshot."""
    if (found := _take(history)) is None:
        return None
    episode, size = found
    _keep(history.key, (episode, history.end), size)
    return (function(episode, *arguments),)


def _take(history: History) -> tuple[Episode, int] | None:
    """The episode and its size. It leaves the cache, so a failure leaves no half-played copy."""
    (episode, reached), size = _cache.pop(history.key, ((None, -1), 0))
    if reached < history.position:
        if episode is not None:
            episode.close()
        if history.snapshot is None:
            return None
        episode = pickle.loads(history.snapshot)
        reached, size = history.position, len(history.snapshot)
    assert episode is not None
    with _closed_on_failure(episode):
        for missed in history.actions[reached - history.position :]:
            episode.step(orjson.loads(missed))
    return episode, size


def baseline(environments: list[str]) -> list[Json]:
    catalog = build_catalog()
    return [score for name in environments for score in baseline_scores(catalog.only(name))]
