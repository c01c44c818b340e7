"""Trains the `trained_guesser` shortcut, and writes the weights that the package ships.

Run it again after any change to the generated pipeline tasks: python -m scripts.train_guesser
"""

import json
from pathlib import Path

from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from pipeline_debug_env.agents.shortcuts import guesser
from pipeline_debug_env.spec import SPEC

EPISODES = {"pipeline_medium": 2000, "pipeline_large": 1000}
# Far from the seeds on which the guesser is measured.
FIRST_SEED = 5_000_000


def example(episode: Episode) -> tuple[guesser.Features, str]:
    """What the guesser sees of an episode, and the root that the grade then names."""
    opening = episode.opening().observation
    steps = guesser.gather(opening)
    try:
        action = next(steps)
        while True:
            action = steps.send(episode.step(action).observation)
    except StopIteration as gathered:
        last = episode.step({"action_type": "submit_root_cause", "node": opening["current_node"]})
        return gathered.value, last.observation["grade"]["root_cause"]


def main() -> None:
    catalog = Catalog([SPEC])
    examples = [
        example(catalog.reset(task_id=task_id, seed=FIRST_SEED + n))
        for task_id, count in EPISODES.items()
        for n in range(count)
    ]
    model = {"version": 1, "episodes": EPISODES, "weights": guesser.train(examples)}
    Path(str(guesser.WEIGHTS_FILE)).write_text(json.dumps(model, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
