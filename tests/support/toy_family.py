"""A family unlike the released ones, in their pipeline environment: other actions, no solver.

Each loaded copy of its episodes keeps a file in the folder `TOY_OPEN_FOLDER` until it is closed.
"""

import os
import uuid
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from dataops_core.actions import ActionSpec
from dataops_core.agent import scripted
from dataops_core.audit.finding import Finding
from dataops_core.episode import Effect
from dataops_core.family import Family
from dataops_core.schemas import ActionFields
from dataops_core.task import Task
from pipeline_debug_env.spec import SPEC
from tests.support.broken_tasks import Doubling


class Action(ActionFields):
    numbers: list[int] | None = Field(None, description="terms")
    script: str | None = Field(None, description="any text")


class Summing(Doubling):
    def __init__(self, setup):
        super().__init__(setup)
        self._open()

    def __setstate__(self, state):
        vars(self).update(state)
        self._open()

    def _open(self):
        self._file = Path(os.environ["TOY_OPEN_FOLDER"], uuid.uuid4().hex)
        self._file.touch()

    def close(self):
        self._file.unlink(missing_ok=True)

    def solution(self):
        return [{"action_type": "add", "numbers": [self.given, self.given]}]

    def _apply(self, name, arguments):
        assert self._file.exists(), "played after it was closed"
        if name == "add":
            return super()._apply(name, {"number": sum(arguments["numbers"])})
        return Effect(f"Read {len(arguments.get('script', ''))} characters.")


def _noop(observation):
    yield {"action_type": "add", "numbers": []}


def _is_short(sample):
    return Finding("pass" if sample.task.max_actions < 10 else "FAIL", "the budget")


ACTIONS = (
    ActionSpec.of(Action, "add", "Answer with a sum.", ("numbers",)),
    ActionSpec.of(Action, "run", "Run a script.", ("script",), heavy=True),
    ActionSpec.of(Action, "inspect_node", "Not the warehouse's."),
)
TASK = Task(
    id="summing",
    name="Summing",
    environment=SPEC.name,
    difficulty="easy",
    description="Double a number.",
    version=1,
    max_actions=5,
    actions=ACTIONS,
    reward_modes=("outcome",),
    start=Summing,
    splits=("train", "test", "transfer"),
)
FROM_FILES = replace(TASK, id="toy:mine", fingerprint="abc")
FAMILY = Family(
    name="toy",
    environment=SPEC.name,
    tasks=(TASK,),
    agents=scripted({"noop": _noop}),
    checks={"short": _is_short, "floor": _is_short},
    file_actions=ACTIONS,
)
WITH_TOY = replace(SPEC, tasks=(*SPEC.tasks, TASK), families=(*SPEC.families, FAMILY))
