"""A third environment: put some jobs in an order in which each runs after those that it needs."""

from graphlib import TopologicalSorter
from itertools import combinations, pairwise

from pydantic import Field

from dataops_core.plugins import (
    ActionFields,
    ActionSpec,
    Effect,
    EnvironmentSpec,
    Episode,
    Family,
    Grade,
    InvalidAction,
    Json,
    ObservationFields,
    Script,
    Setup,
    Task,
    scripted,
)

JOBS = ("archive", "backup", "compact", "dedupe", "export", "fetch", "index", "report")


class Action(ActionFields):
    order: list[str] | None = Field(default=None, description="every job's name, first to last")


class Observation(ObservationFields):
    needs: dict[str, list[str]] = Field(description="For each job, those that must run before it")
    grade: Grade | None = Field(default=None, description="Null until the end")


class Scheduling(Episode):
    INVALID_ACTION_REWARD = 0.0

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        rng = setup.rng("jobs")
        self._right = rng.sample(JOBS, len(JOBS))
        # Each job needs the one before it, so only one order is right. The other pairs hide that.
        pairs = {*pairwise(self._right), *rng.sample(list(combinations(self._right, 2)), 6)}
        self._needs = {job: [each for each in JOBS if (each, job) in pairs] for job in JOBS}
        self._submitted: list[str] = []

    def solution(self) -> list[Json]:
        return [_submit(self._right)]

    def _brief(self) -> str:
        lines = [
            f"- {job} needs: {', '.join(each) or 'nothing'}" for job, each in self._needs.items()
        ]
        return "\n".join(["Run each job after those that it needs.", *lines, self.action_help()])

    def _apply(self, name: str, arguments: Json) -> Effect:
        if sorted(arguments["order"]) != list(JOBS):
            raise InvalidAction(f"Name each of these once: {', '.join(JOBS)}.")
        self._submitted = arguments["order"]
        return Effect("Submitted.", ends=True)

    def _fields(self) -> Json:
        return {"needs": {job: list(each) for job, each in self._needs.items()}}

    def _progress(self) -> Json:
        return {}

    def _outcome(self) -> float:
        return float(self._submitted == self._right)

    def _grade(self) -> Json:
        return {"score": self._outcome(), "outcome": self._outcome()}

    def _summary(self, grade: Json) -> str:
        return "Every job ran." if grade["outcome"] else "The jobs did not all run."


def _submit(order: list[str]) -> Json:
    return {"action_type": "submit_order", "order": list(order)}


def _solver(observation: Json) -> Script:
    yield _submit(list(TopologicalSorter(observation["needs"]).static_order()))


def _as_listed(observation: Json) -> Script:
    yield _submit(list(observation["needs"]))


TASK = Task(
    id="order_jobs",
    name="Order some jobs",
    environment="scheduling",
    difficulty="easy",
    description="Put eight jobs in the order in which they can run.",
    version=1,
    max_actions=3,
    actions=(
        ActionSpec.of(Action, "submit_order", "Run the jobs. This ends the episode.", ("order",)),
    ),
    reward_modes=("outcome",),
    start=Scheduling,
)

SCHEDULING = EnvironmentSpec.of(
    name="scheduling",
    title="Scheduling",
    description="Put jobs in an order that keeps their dependencies.",
    families=[
        Family(
            name="jobs",
            environment="scheduling",
            tasks=(TASK,),
            agents=scripted({"solver": _solver}),
            shortcuts=scripted({"as_listed": _as_listed}),
            solver_target=1.0,
            examples={"Submit an order": _submit(list(JOBS))},
        )
    ],
    action_model=Action,
    observation_model=Observation,
)
