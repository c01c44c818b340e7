"""Trains the guesser of the built-in dbt tasks' audit: python -m scripts.train_dbt_guesser"""

import json

from dataops_core import seeding
from pipeline_debug_env.agents.shortcuts.guesser import train
from pipeline_debug_env.tasks.dbt.audit import guesser
from pipeline_debug_env.tasks.dbt.audit.shortcuts import LIMITS
from pipeline_debug_env.tasks.dbt.playbooks.certifying import Unchecked
from pipeline_debug_env.tasks.dbt.playbooks.drawing import draw
from pipeline_debug_env.tasks.dbt.tasks import (
    FAULT_COUNTS,
    HELD_OUT_PROJECTS,
    PROJECTS,
    built_in_pack,
)

# Of each task on each project. It sees the held-out one too, to be as strong as it can there.
INCIDENTS = 150


def examples(count: int, stream: str) -> list[tuple[guesser.Features, str]]:
    found = []
    for project in PROJECTS + HELD_OUT_PROJECTS:
        for task_id in LIMITS:
            rng = seeding.stream(stream, project, task_id)
            for _ in range(count):
                incident = draw(built_in_pack(project), rng, FAULT_COUNTS[task_id], Unchecked)
                found.append((guesser.features(incident), incident.faults[0].model))
    return found


def main() -> None:
    weights = train(examples(INCIDENTS, "dbt guesser"), learning_rate=0.02)
    model = {"version": 1, "incidents": INCIDENTS, "weights": weights}
    guesser.WEIGHTS_FILE.write_text(json.dumps(model, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
