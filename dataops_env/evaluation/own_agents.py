"""Users' own agents, named as `module:name`."""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dataops_core.agent import Agent, AgentFactory, ScriptedAgent
from dataops_core.errors import UsageError, shown
from dataops_core.schemas import Json


@dataclass
class _Policy:
    act: Callable[[Json], Json]


def load_agent(reference: str) -> AgentFactory:
    """A class or factory is called anew for each episode. An object or function serves them all."""
    # An installed command, unlike `python`, does not look in the current folder.
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    module, _, name = reference.partition(":")
    try:
        found = pkgutil.resolve_name(f"{module.removesuffix('.py').replace('/', '.')}:{name}")
    except (Exception, SystemExit) as error:
        problem = f"{type(error).__name__}: {error}"
        raise UsageError(f"Cannot load the agent {shown(reference)}. {problem}") from None
    if inspect.isclass(found) and not _takes(found, 0):
        raise UsageError(f"{reference} needs arguments. Name a function that builds it.")
    if _is_factory(found):
        return lambda: _as_agent(found(), f"What {reference} returns")
    _as_agent(found, reference)
    return lambda: _as_agent(found, reference)


def _is_factory(found: Any) -> bool:
    return inspect.isclass(found) or (not hasattr(found, "act") and _takes(found, 0))


def _as_agent(found: Any, what: str) -> Agent:
    act = getattr(found, "act", found)
    if inspect.iscoroutinefunction(act):
        raise UsageError(
            f"{what} is async. Agents are plain calls; --concurrency runs them at once."
        )
    if not _takes(act, 1):
        raise UsageError(
            f"{what} is not an agent. Give a class with act(observation), a function that "
            "builds one, or a function from an observation to an action."
        )
    return ScriptedAgent(act) if inspect.isgeneratorfunction(act) else _Policy(act)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except (TypeError, ValueError):
        return False
    return True
