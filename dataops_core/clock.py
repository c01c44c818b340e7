"""Stops that depend on the machine, and how a replay repeats them.

A time limit may stop an action in one run and let it pass in another. So the action is kept with
its refusal in `metadata.interrupted`, and whoever plays that gets the refusal without a run.
A grade cannot be refused. It ends its summary with the parts that were stopped, which are kept in
`metadata.stopped_in_grade`, and are failed in a replay without a run.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, Self

from dataops_core.errors import InvalidAction

# An action that passed once gets this many times as long in a replay. A forged log still ends.
_REPLAY_FACTOR = 20
_LONGEST_MESSAGE = 1000
STOPPED_IN_GRADE = " | Stopped in the grade: "

_factor = ContextVar("factor", default=1)


class Interrupted(InvalidAction):
    """A refusal that a second run need not repeat. Never cache it, or catch it in an episode."""

    # Logs and clients know such a refusal by these opening words.
    CAUSE: ClassVar[str]

    @classmethod
    def advising(cls, advice: str = "") -> Self:
        return cls(f"{cls.CAUSE} {advice}".strip()[:_LONGEST_MESSAGE])


class TimedOut(Interrupted):
    CAUSE = "The statement was stopped: it took too long."


class OutOfMemory(Interrupted):
    CAUSE = "The statement was stopped: its process ran out of memory."


class Crashed(Interrupted):
    CAUSE = "The action was stopped: the process that ran it ended."


class ReplayInterrupted(RuntimeError):
    """An action that once passed was stopped in its replay, so the episode is not what it was."""


def is_interruption(message: object) -> bool:
    causes = (TimedOut.CAUSE, OutOfMemory.CAUSE, Crashed.CAUSE)
    return (
        isinstance(message, str) and message.startswith(causes) and len(message) <= _LONGEST_MESSAGE
    )


def raise_if_marked(action: Mapping[str, Any]) -> None:
    """Any client may mark an action: all that it gets is one more invalid action."""
    metadata = action.get("metadata")
    if isinstance(metadata, dict) and is_interruption(message := metadata.get("interrupted")):
        raise Interrupted(message)


def stopped_in_grade(action: Mapping[str, Any]) -> list[str]:
    """The parts that the action's mark names. Any client may name some: they are failed."""
    metadata = action.get("metadata")
    parts = metadata.get("stopped_in_grade") if isinstance(metadata, dict) else None
    return parts.split(", ") if isinstance(parts, str) else []


def allowed(seconds: float) -> float:
    """What a time limit is now: as given, or far longer in a replay."""
    return seconds * _factor.get()


@contextmanager
def replaying() -> Iterator[None]:
    token = _factor.set(_REPLAY_FACTOR)
    try:
        yield
    finally:
        _factor.reset(token)
