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
    try:
        found = _imported(reference)
    except (Exception, SystemExit) as error:
        problem = f"{type(error).__name__}: {error}"
        raise UsageError(f"Cannot load the agent {shown(reference)}. {problem}") from None
    if inspect.isclass(found) and not _takes(found, 0):
        raise UsageError(f"{reference} needs arguments. Name a function that builds it.")
    if _is_factory(found):
        return lambda: _as_agent(found(), f"What {reference} returns")
    _as_agent(found, reference)
    return lambda: _as_agent(found, reference)


def _imported(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    # An installed command, unlike `python`, does not look in the current folder.
    folders = [Path.cwd()]
    if module.endswith(".py") or Path(module).name != module:
        file = Path(module).resolve()
        folder, module = file.parent, file.stem
        # Inside a package, the file needs its full name for its relative imports.
        while (folder / "__init__.py").exists() and folder.name:
            folder, module = folder.parent, f"{folder.name}.{module}"
        folders.append(folder)
    sys.path[:0] = [str(each) for each in reversed(folders) if str(each) not in sys.path]
    return pkgutil.resolve_name(f"{module}:{name}")


def _is_factory(found: Any) -> bool:
    """`build(size=3)` is a factory; `act(observation=None)` and a decorator's `*args` are not."""
    if inspect.isclass(found):
        return True
    if hasattr(found, "act") or not _takes(found, 0):
        return False
    first = next(iter(inspect.signature(found).parameters.values()), None)
    return first is None or not (first.kind is first.VAR_POSITIONAL or first.name.startswith("obs"))


def _as_agent(found: Any, what: str) -> Agent:
    act = getattr(found, "act", found)
    if callable(act) and inspect.isfunction(type(act).__call__):
        act = act.__call__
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
