"""The episodes that the checks play."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from dataops_core.agent import play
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
        self.task = catalog.task(setups[0].task_id)
        self.spec = catalog.spec_of(self.task.id)

    def episodes(self) -> Iterator[Episode]:
        return map(pickle.loads, self._snapshots)

    @cached_property
    def _snapshots(self) -> list[bytes]:
        return [pickle.dumps(self.catalog.start(setup)) for setup in self.setups]

    @cached_property
    def plays(self) -> list[tuple[Setup, list[Json]]]:
        """The first few episodes, each with its scripts, for the checks that read every byte."""
        setups = self.setups[:_CLOSELY_READ]
        return [(setup, script) for setup in setups for script in self.scripts(setup)]

    def scripts(self, setup: Setup) -> list[list[Json]]:
        """Two whole plays that use most actions between them: an erratic one and the solution."""
        snapshot = pickle.dumps(self.catalog.start(setup))
        solution = pickle.loads(snapshot).solution()
        probes: list[Json] = [{"action_type": "no_such_action"}]
        for name in ("solver", "random"):
            steps = play(pickle.loads(snapshot), self.spec.agents[name]())
            probes += [action for action, step in islice(steps, _PROBING_STEPS) if not step.done]
        return [probes + solution, solution]


def run_script(episode: Episode, script: Sequence[Json]) -> Iterator[Step]:
    """The reset's answer, then each action's, until the script or the episode ends."""
    yield episode.opening()
    for action in script:
        if not episode.done:
            yield episode.step(action)
