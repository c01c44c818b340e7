"""A sound toy task, and copies that each have one defect for `dataops audit` to find."""

import dataclasses
from functools import partial

from dataops_core.actions import ActionSpec
from dataops_core.agent import ScriptedAgent
from dataops_core.episode import Effect, Episode
from dataops_core.schemas import ActionFields, Grade, ObservationFields, StateFields
from dataops_core.spec import EnvironmentSpec
from dataops_core.task import Task


class Action(ActionFields):
    number: int | None = None


class Observation(ObservationFields):
    grade: Grade | None = None


class Doubling(Episode):
    """The brief is a number, and the answer is twice that."""

    INVALID_ACTION_REWARD = 0.0

    def __init__(self, setup):
        super().__init__(setup)
        self.given, self.answer = setup.rng("number").randrange(1000, 9999), None

    def solution(self):
        return [_answer(2 * self.given)]

    def _brief(self):
        return str(self.given)

    def _apply(self, name, arguments):
        self.answer = arguments["number"]
        return Effect("Answered.", ends=True)

    def _fields(self):
        return {}

    def _progress(self):
        return {}

    def _outcome(self):
        return float(self.answer == 2 * self.given)

    def _grade(self):
        return {"score": self._outcome(), "outcome": self._outcome()}

    def _summary(self, grade):
        return ""


class PaysForNothing(Doubling):
    def _outcome(self):
        return super()._outcome() or 0.01


class NeverPaysInFull(Doubling):
    def _outcome(self):
        return 0.99 * super()._outcome()


class HidesTheNumber(Doubling):
    def _brief(self):
        return "5"


class PaysForAGuess(Doubling):
    def _outcome(self):
        return float(self.answer in (2 * self.given, 7))


class HashesStrings(Doubling):
    def _summary(self, grade):
        return " ".join(set("abcdefghijklmnop"))


class ForgetsWhenPickled(Doubling):
    def __getstate__(self):
        return {**vars(self), "actions_taken": 0}


class HasAnUndeclaredField(Doubling):
    def _fields(self):
        return {"mood": "good"}


class ShowsItsSeed(Doubling):
    def _brief(self):
        return f"{self.given} (episode {self.setup.seed})"


class ShowsItsAnswer(Doubling):
    def _brief(self):
        return f"{self.given} (psst: {2 * self.given})"


class Crashes(Doubling):
    def solution(self):
        raise KeyError("lost")


def _answer(number):
    return {"action_type": "answer", "number": number}


def _always(number, observation):
    yield _answer(number)


def _solver(observation):
    yield _answer(2 * int(observation["text"].split()[0]))


_TASK = Task(
    id="doubling",
    name="Doubling",
    environment="toy",
    difficulty="easy",
    description="Double a number.",
    version=1,
    max_actions=5,
    actions=(ActionSpec.of(Action, "answer", "Answer.", ("number",)),),
    reward_modes=("outcome",),
    start=Doubling,
)


def spec_with(episode):
    scripts = {"noop": partial(_always, 0), "random": partial(_always, 1), "solver": _solver}
    return EnvironmentSpec(
        name=_TASK.environment,
        title="Toy",
        description="",
        tasks=(dataclasses.replace(_TASK, start=episode),),
        action_model=Action,
        observation_model=Observation,
        state_model=StateFields,
        agents={name: partial(ScriptedAgent, script) for name, script in scripts.items()},
        shortcuts={"seven": partial(ScriptedAgent, partial(_always, 7))},
        grading=dict,
    )
