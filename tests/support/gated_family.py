"""A task whose actions run, wait or fail as a test says, so that no test depends on speed.

The test and the workers talk through files in the folder `GATES_FOLDER`.
"""

import os
import time
from pathlib import Path

from dataops_core import clock
from dataops_core.actions import ActionSpec
from dataops_core.episode import Effect
from dataops_core.family import Family
from dataops_core.schemas import ActionFields
from dataops_core.sharing import share
from dataops_core.task import Task
from pipeline_debug_env.spec import SPEC
from tests.support.broken_tasks import Doubling

SHARED_BYTES, RESERVED_BYTES = 1_000_000, 200_000


class Gates:
    def __init__(self, folder=None):
        self.folder = Path(folder or os.environ["GATES_FOLDER"])

    def set(self, name):
        (self.folder / name).touch()

    def is_set(self, name):
        return (self.folder / name).exists()

    def clear(self, *names):
        """With no name, all of them and the log."""
        for file in [self.folder / name for name in names] or list(self.folder.iterdir()):
            file.unlink()

    def log(self, word):
        with (self.folder / "log").open("a") as file:
            file.write(f"{word} {os.getpid()}\n")

    def ran(self):
        """What the workers have begun, in order."""
        return [word for word, _ in self._lines()]

    def processes(self, word):
        return [int(process) for each, process in self._lines() if each == word]

    def _lines(self):
        text = (self.folder / "log").read_text() if self.is_set("log") else ""
        return [line.split() for line in text.splitlines()]


class Action(ActionFields):
    word: str | None = None
    size: int | None = None


def _instance(setup):
    Gates().log(f"built-{setup.seed}")
    return bytes(SHARED_BYTES)


class Noting(Doubling):
    """Each answer lists the words of all actions so far."""

    def __init__(self, setup):
        super().__init__(setup)
        self._shared = share(setup, _instance)
        self._words, self._size = [], 0

    def memory_bytes(self):
        return max(RESERVED_BYTES, self._size)

    def _apply(self, name, arguments):
        gates, word, size = Gates(), arguments.get("word", name), arguments.get("size", 0)
        gates.log(word)
        while name == "wait" and not gates.is_set("go"):
            time.sleep(0.005)
        if name == "query" and gates.is_set("stuck" if clock.allowed(1) > 1 else "busy"):
            raise clock.TimedOut.advising()
        if name == "crash":
            os._exit(1)
        self._words.append(word)
        self._size += size if name == "query" else 0
        return Effect(
            " ".join(self._words), "x" * size if name == "look" else "", ends=name == "end"
        )


def act(name, word=None, **arguments):
    return {"action_type": name, "word": word or name, **arguments}


_HEAVY = {"look": False, "history": False, "end": False, "wait": True, "query": True, "crash": True}
TASK = Task(
    id="noting",
    name="Noting",
    environment=SPEC.name,
    difficulty="easy",
    description="Note words.",
    version=1,
    max_actions=50,
    actions=tuple(
        ActionSpec.of(Action, name, "Note a word.", optional=("word", "size"), heavy=heavy)
        for name, heavy in _HEAVY.items()
    ),
    reward_modes=("outcome",),
    start=Noting,
)
FAMILY = Family(name="gated", environment=SPEC.name, tasks=(TASK,), agents={})
