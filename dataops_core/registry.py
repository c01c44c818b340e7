"""Adds the families and environments of installed plug-ins to the built-in environments."""

import pickle
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from dataops_core.errors import UsageError, listed, shown
from dataops_core.family import Family
from dataops_core.spec import EnvironmentSpec
from dataops_core.task import Task

GROUP = "dataops.plugins"

_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_TASK_ID = re.compile(r"\w[\w.-]{0,63}")

Specs = dict[str, EnvironmentSpec]


class PluginError(UsageError):
    """An installed plug-in cannot be used. The message names it."""

    def __init__(self, message: str, entry: EntryPoint | None = None) -> None:
        if entry is not None:
            package = f", from the package {entry.dist.name}" if entry.dist else ""
            message = (
                f"The plug-in {entry.name} ({entry.value}{package}) is broken: "
                f"{message.rstrip('.')}. Mend it or uninstall it."
            )
        super().__init__(message)


@lru_cache(maxsize=16)
def with_plugins(
    built_in: tuple[EnvironmentSpec, ...],
    reserved: tuple[str, ...] = (),
    complete: bool = False,
) -> tuple[EnvironmentSpec, ...]:
    """These environments with their plug-ins' families, and then the plug-ins' environments.

    Args:
        built_in: The environments to add to.
        reserved: Names that no new environment may have.
        complete: Whether `built_in` is all of them. If so, a family of an unknown environment is
            an error; otherwise it is left out.
    """
    entries = sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value))
    offered = [(entry, each) for entry in entries for each in _load(entry)]
    specs = {spec.name: spec for spec in built_in}
    # Environments first, so that one plug-in can add a family to another's.
    for entry, each in sorted(offered, key=lambda pair: isinstance(pair[1], Family)):
        try:
            if isinstance(each, EnvironmentSpec):
                _add_environment(specs, each, reserved)
            elif complete or each.environment in specs:
                _add_family(specs, each)
        except Exception as error:
            raise PluginError(_described(error), entry) from error
    return tuple(specs.values())


def _load(entry: EntryPoint) -> Sequence[Family | EnvironmentSpec]:
    try:
        found = entry.load()
    except (Exception, SystemExit) as error:
        raise PluginError(f"it cannot be imported ({_described(error)})", entry) from error
    offered = found if isinstance(found, list | tuple) and found else [found]
    for each in offered:
        if not isinstance(each, Family | EnvironmentSpec):
            wanted = "a Family, an EnvironmentSpec or a list of them"
            raise PluginError(f"it must be {wanted}, not {type(each).__name__}", entry)
    return offered


def _described(error: BaseException) -> str:
    return str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"


def _add_environment(specs: Specs, spec: EnvironmentSpec, reserved: Collection[str]) -> None:
    _check_name("environment", spec.name, [*specs, *reserved])
    if not spec.tasks:
        raise UsageError(f"the environment {spec.name} has no task")
    owned = {task for family in spec.families for task in family.tasks}
    families = list(spec.families)
    if rest := tuple(task for task in spec.tasks if task not in owned):
        families.insert(0, replace(spec.family_of(rest[0].id), tasks=rest))
    specs[spec.name] = replace(spec, tasks=(), families=())
    for family in families:
        if family.environment != spec.name:
            raise UsageError(f"the family {family.name} is not of the environment {spec.name}")
        _add_family(specs, family)


def _add_family(specs: Specs, family: Family) -> None:
    spec = specs.get(family.environment)
    if spec is None:
        raise UsageError(
            f"there is no environment {shown(family.environment)}. Valid: {listed(specs)}"
        )
    _check_name("family", family.name, [each.name for each in spec.families])
    if isinstance(family.board, Path) and not family.board.is_file():
        raise UsageError(f"the board {family.board} is not a file")
    # `all` stands for every task on the command line.
    taken = {"all", *(task.id for each in specs.values() for task in each.tasks)}
    for task in family.tasks:
        _check_task(task, family, taken)
    family = replace(family, first_release=False)
    specs[spec.name] = replace(
        spec, tasks=(*spec.tasks, *family.tasks), families=(*spec.families, family)
    )


def _check_name(what: str, name: str, taken: Collection[str]) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(f"the {what} {shown(name)} needs a name of a-z, 0-9 and _")
    if name in taken:
        raise UsageError(f"the {what} name {name} is taken")


def _check_task(task: Task, family: Family, taken: Collection[str]) -> None:
    if not isinstance(task, Task):
        raise UsageError(f"the family {family.name} has {shown(task)} among its tasks")
    if not _TASK_ID.fullmatch(task.id):
        raise UsageError(f"the task {shown(task.id)} needs an id of letters, digits, _, - and .")
    twins = [each for each in family.tasks if (each.id, each.version) == (task.id, task.version)]
    if task.id in taken or len(twins) > 1:
        raise UsageError(f"the task id {task.id} is taken")
    if task.environment != family.environment:
        raise UsageError(f"{task.id} is of {task.environment}, and its family is not")
    if "outcome" not in task.reward_modes:
        raise UsageError(f"{task.id} lacks the reward mode outcome")
    try:
        pickle.dumps(task)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UsageError(f"{task.id} must pickle, since workers are sent it: {error}") from None
