"""Digests of whole episodes. Run as a program, it is the determinism check's other process."""

import hashlib
import json
import pickle
import sys
from collections.abc import Sequence

from dataops_core.audit.sample import run_script
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task


def digests(task: Task, plays: Sequence[tuple[Setup, list[Json]]]) -> list[str]:
    found = []
    for setup, script in plays:
        episode, digest = task.start(setup), hashlib.sha256()
        for step in run_script(episode, script):
            digest.update(json.dumps([step.observation, step.reward, episode.state()]).encode())
        found.append(digest.hexdigest())
    return found


if __name__ == "__main__":
    print(json.dumps(digests(*pickle.load(sys.stdin.buffer))))
