"""Task names with a version, as in `clean_small@1`."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from dataops_core.errors import UsageError, listed, shown

T = TypeVar("T")

_VERSION = re.compile(r"[0-9]{1,9}")


def split_version(name: str, version: int | None = None) -> tuple[str, int | None]:
    """The task's id, and the version that the name or else `version` gives."""
    task_id, at, suffix = name.partition("@")
    if not at:
        return name, version
    if not _VERSION.fullmatch(suffix):
        raise UsageError(f"Bad version in {shown(name)}. Put a number after @, as in task_1@1.")
    if version not in (None, int(suffix)):
        raise UsageError(
            f"{shown(name)} and task_version {shown(version)} name different versions. Drop one."
        )
    return task_id, int(suffix)


def choose_version(task_id: str, versions: Mapping[int, T], version: int | None) -> T:
    """The one asked for, or else the newest."""
    if version is not None and version not in versions:
        valid = listed(sorted(versions))
        raise UsageError(f"{task_id} has no task_version {shown(version)}. Valid: {valid}.")
    return versions[max(versions) if version is None else version]


def task_labels(tasks: Iterable[tuple[str, int]]) -> dict[tuple[str, int], str]:
    """A name for each id and version of a run: the bare id, where only version 1 is played."""
    played = set(tasks)
    versioned = {task_id for task_id, version in played if version != 1}
    return {
        (task_id, version): f"{task_id}@{version}" if task_id in versioned else task_id
        for task_id, version in played
    }
