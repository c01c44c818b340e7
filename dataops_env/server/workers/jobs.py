"""What a worker process does with episodes. All that it holds can be rebuilt by replay."""

import gc
import pickle
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import orjson

from dataops_core import sharing
from dataops_core.clock import ReplayInterrupted
from dataops_core.episode import Episode, Step
from dataops_core.memory import memory_of
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.run.baseline import baseline_scores
from dataops_env.server.wire import Answer

ResultT = TypeVar("ResultT")

# Of the pickles of tasks that no episode plays now, such as old uploads.
_RECENT_TASK_BYTES = 32 * 1024**2


# `Played` as plain values, which cross the pipe in a third of the time.
Packed = tuple[Any, ...]


class Played(NamedTuple):
    answer: Answer
    # As JSON.
    state: bytes
    seconds: float
    # The episode's own memory, and that of what it shares with its group.
    own_bytes: int
    shared_bytes: int
    # What it took to build what it shares, whichever episodes did.
    shared_seconds: float
    # If the episode ended and was closed: the JSON of the answer to any later step.
    later_json: bytes | None

    @staticmethod
    def unpack(packed: Packed) -> "Played":
        return Played(Answer(*packed[0]), *packed[1:])


class Behind(NamedTuple):
    """Nothing was done, since this process's copy of the episode has not played all its actions."""

    # How many it has played, or None if there is no copy.
    position: int | None


@dataclass(slots=True)
class _Copy:
    episode: Episode
    # Held so that the group's later episodes get the same object, by which they share.
    task: Task
    shared: list[sharing.Shared[Any]]
    close_at_end: bool
    position: int = 0
    own_bytes: int = 0


_copies: dict[int, _Copy] = {}
_tasks: WeakValueDictionary[int, Task] = WeakValueDictionary()
_recent_tasks: OrderedDict[int, tuple[Task, int]] = OrderedDict()


def prepare() -> None:
    """Loading this function imported both environments; the collector can skip all that."""
    gc.freeze()


def start(
    key: int, setup: Setup, close_at_end: bool, task_key: int, pickled_task: bytes | None
) -> Packed | None:
    """Build an episode. `setup` comes without its actions, which are slow to pickle.

    Returns None if the caller must send the task.
    """
    if (task := _task(task_key, pickled_task)) is None:
        return None
    started = time.perf_counter()
    with sharing.collected() as shared:
        episode = task.start(replace(setup, actions={each.name: each for each in task.actions}))
    _copies[key] = copy = _Copy(episode, task, shared, close_at_end)
    try:
        return _packed(key, copy, episode.opening(), started, heavy=True)
    except BaseException:
        close(key)
        raise


def step(
    key: int, position: int, action: bytes, heavy: bool, replaying: bool
) -> Packed | Behind | None:
    """Play the action that follows `position` others.

    Returns None if it passed once, and a time limit stopped it in this replay.
    """
    if isinstance(copy := _copy_at(key, position), Behind):
        return copy
    episode, started = copy.episode, time.perf_counter()
    copy.position += 1
    try:
        result = (episode.replay if replaying else episode.step)(orjson.loads(action))
        return _packed(key, copy, result, started, heavy)
    except BaseException as error:
        close(key)
        if isinstance(error, ReplayInterrupted):
            return None
        raise


def read(
    key: int, position: int, function: Callable[..., ResultT], *arguments: Any
) -> ResultT | Behind:
    copy = _copy_at(key, position)
    return copy if isinstance(copy, Behind) else function(copy.episode, *arguments)


def close(key: int) -> None:
    if (copy := _copies.pop(key, None)) is not None:
        copy.episode.close()


def baseline(environments: list[str]) -> list[Json]:
    catalog = build_catalog()
    return [score for name in environments for score in baseline_scores(catalog.only(name))]


def _copy_at(key: int, position: int) -> _Copy | Behind:
    copy = _copies.get(key)
    if copy is None or copy.position > position:
        # A copy that is ahead has played an action whose answer nobody waited for.
        close(key)
        return Behind(None)
    return copy if copy.position == position else Behind(copy.position)


def _packed(key: int, copy: _Copy, result: Step, started: float, heavy: bool) -> Packed:
    episode, seconds, later_json = copy.episode, time.perf_counter() - started, None
    answer, state = tuple(Answer.of(result)), orjson.dumps(episode.state())
    if result.done and copy.close_at_end:
        later_json = Answer.of(episode.step({})).json
        close(key)
    elif heavy:  # no other action may grow it by much
        copy.own_bytes = memory_of(episode)
    shared_bytes = sum(map(sharing.Shared.size, copy.shared))
    shared_seconds = sum([each.build_seconds for each in copy.shared])
    return answer, state, seconds, copy.own_bytes, shared_bytes, shared_seconds, later_json


def _task(key: int, pickled: bytes | None) -> Task | None:
    if pickled is not None and key not in _tasks:
        _tasks[key] = task = pickle.loads(pickled)
        _recent_tasks[key] = task, len(pickled)
        while (
            len(_recent_tasks) > 1
            and sum(size for _, size in _recent_tasks.values()) > _RECENT_TASK_BYTES
        ):
            _recent_tasks.popitem(last=False)
    return _tasks.get(key)
