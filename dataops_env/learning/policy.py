"""A softmax policy over candidate repairs, and the agent that plays it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from dataops_core.schemas import Json
from dataops_env.learning.repairs import Candidate, candidates

_SUBMIT = "submit"
_LARGEST_WEIGHT = 30.0

Weight = Annotated[float, Field(ge=-_LARGEST_WEIGHT, le=_LARGEST_WEIGHT)]


class Decision(NamedTuple):
    """One decision: the move taken, and the odds that each move had."""

    move: str
    odds: dict[str, float]


class Policy(BaseModel):
    """A weight for each move: submitting, or one repair in one column. All start at 0."""

    weights: dict[str, Weight] = Field(default={}, max_length=1000, description="By move")
    episodes: int = Field(default=0, ge=0, description="How many it has learnt from")

    def favourites(self) -> list[str]:
        """The moves that it would rather make than submit, the strongest first."""
        weights = self.weights
        bar = max(0.0, weights.get(_SUBMIT, 0.0))
        return sorted((move for move in weights if weights[move] > bar), key=lambda m: -weights[m])

    def updated(self, lessons: Iterable[tuple[Decision, float]], episodes: int) -> "Policy":
        """REINFORCE: a step of the given size up the log probability of each choice.

        Args:
            lessons: Each decision, with the size of its step.
            episodes: How many episodes they came from.
        """
        weights = defaultdict(float, self.weights)
        for (taken, odds), step in lessons:
            share = step / math.fsum(odds.values())
            weights[taken] += step
            for move, chance in odds.items():
                weights[move] -= share * chance
        bounded = {m: max(-_LARGEST_WEIGHT, min(_LARGEST_WEIGHT, w)) for m, w in weights.items()}
        return Policy(weights=bounded, episodes=self.episodes + episodes)


class PolicyAgent:
    """Draws one repair after another, at most one for a cell, until it draws `submit`."""

    def __init__(self, policy: Policy, rng: Random) -> None:
        self._appeal = defaultdict(lambda: 1.0, {m: math.exp(w) for m, w in policy.weights.items()})
        self._rng = rng
        self._open: dict[str, list[Candidate]] = defaultdict(list)
        self._cells: dict[tuple[int, str], list[Candidate]] = defaultdict(list)
        self.choices: list[Decision] = []

    def act(self, observation: Json) -> Json:
        if not self.choices:
            for each in candidates(observation):
                self._open[_move(each)].append(each)
                self._cells[each.record_id, each.column].append(each)
        odds = {move: self._appeal[move] * len(left) for move, left in self._open.items() if left}
        odds[_SUBMIT] = self._appeal[_SUBMIT]
        [move] = self._rng.choices(list(odds), list(odds.values()))
        self.choices.append(Decision(move, odds))
        if move == _SUBMIT:
            return {"action_type": "submit"}
        chosen = self._rng.choice(self._open[move])
        for rival in self._cells[chosen.record_id, chosen.column]:
            self._open[_move(rival)].remove(rival)
        return {
            "action_type": "fix_field",
            "record_id": chosen.record_id,
            "field_name": chosen.column,
            "new_value": chosen.value,
        }


def _move(candidate: Candidate) -> str:
    return f"{candidate.column}: {candidate.repair}"
