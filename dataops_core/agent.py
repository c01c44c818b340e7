"""Agents: things that turn an observation into an action."""

from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial
from typing import Protocol

from dataops_core.episode import Episode, Step
from dataops_core.schemas import Json

# Yields actions, and is sent the observation that each one gave.
Script = Generator[Json, Json, None]


class Agent(Protocol):
    """Plays one episode. It gets observations, as they are on the wire, and nothing else."""

    def act(self, observation: Json) -> Json: ...


AgentFactory = Callable[[], Agent]


class ScriptedAgent:
    """An agent written as a generator function of the first observation."""

    def __init__(self, script: Callable[[Json], Script]) -> None:
        self._start = script
        self._script: Script | None = None

    def act(self, observation: Json) -> Json:
        try:
            if self._script is None:
                self._script = self._start(observation)
                return next(self._script)
            return self._script.send(observation)
        except StopIteration:
            raise RuntimeError("The agent's script ended before the episode did.") from None


class Oracle:
    """Plays the solution of an episode that has not begun: the one agent that sees the truth."""

    def __init__(self, episode: Episode) -> None:
        self._actions = iter(episode.solution())

    def act(self, observation: Json) -> Json:
        return next(self._actions)


def play(episode: Episode, agent: Agent) -> Iterator[tuple[Json, Step]]:
    """Each action that the agent takes, with its answer, to the episode's end."""
    step = episode.opening()
    while not step.done:
        action = agent.act(step.observation)
        step = episode.step(action)
        yield action, step


def scripted(scripts: Mapping[str, Callable[[Json], Script]]) -> dict[str, AgentFactory]:
    """Generator functions by name, as a family's `agents` or `shortcuts`."""
    return {name: partial(ScriptedAgent, script) for name, script in scripts.items()}
