"""The episodes that the checks play."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import islice

from dataops_core.agent import Agent, AgentFactory, play
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode, Step
from dataops_core.schemas import Json
from dataops_core.task import Setup

_CLOSELY_READ = 3
_PROBING_STEPS = 8


class Sample:
    """Some episodes of one task. Each is built once, and every check plays a copy."""

    def __init__(self, catalog: Catalog, setups: Sequence[Setup]) -> None:
        self.catalog = catalog
        self.setups = setups
        self.task = catalog.task(setups[0].task_id, setups[0].task_version)
        self.spec = catalog.specs[self.task.environment]
        self.family = catalog.family_of(self.task)

    def episodes(self) -> Iterator[Episode]:
        """A fresh copy of each, which the caller closes."""
        return map(pickle.loads, self._snapshots)

    def outcomes(self, agent: AgentFactory) -> list[float]:
        """What a new agent of this kind earns in each episode."""
        return [played_outcome(episode, agent()) for episode in self.episodes()]

    @cached_property
    def _snapshots(self) -> list[bytes]:
        return list(map(self._snapshot, self.setups))

    def _snapshot(self, setup: Setup) -> bytes:
        with closing(self.catalog.start(setup)) as episode:
            return pickle.dumps(episode)

    @cached_property
    def plays(self) -> list[tuple[Setup, list[Json]]]:
        """The first few episodes, each with its scripts, for the checks that read every byte."""
        setups = self.setups[:_CLOSELY_READ]
        return [(setup, script) for setup in setups for script in self.scripts(setup)]

    def scripts(self, setup: Setup) -> list[list[Json]]:
        """Two whole plays that use most actions between them: an erratic one and the solution."""
        snapshot = self._snapshot(setup)
        with closing(pickle.loads(snapshot)) as episode:
            solution = episode.solution()
        probes: list[Json] = [{"action_type": "no_such_action"}]
        for agent in filter(None, map(self.family.agents.get, ("solver", "random"))):
            with closing(pickle.loads(snapshot)) as episode:
                steps = islice(play(episode, agent()), _PROBING_STEPS)
                probes += [action for action, step in steps if not step.done]
        return [probes + solution, solution]


def played_outcome(episode: Episode, agent: Agent) -> float:
    """Plays the episode to its end, and closes it."""
    with closing(episode):
        *_, (_, last) = play(episode, agent)
    return float(last.observation["grade"]["outcome"])


def run_script(episode: Episode, script: Sequence[Json]) -> Iterator[Step]:
    """The reset's answer, then each action's, until the script or the episode ends. Closes it."""
    with closing(episode):
        yield episode.opening()
        for action in script:
            if not episode.done:
                yield episode.step(action)
