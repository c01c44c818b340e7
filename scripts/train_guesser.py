"""Trains one of the two guessing shortcuts, and writes the weights that the package ships.

Run it again after any change to the generated pipeline tasks:

python -m scripts.train_guesser [trained_guesser | pair_guesser]
"""

import argparse
import json
from collections.abc import Callable
from functools import partial

from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import Steps
from pipeline_debug_env.agents.shortcuts import guesser, pair_guesser
from pipeline_debug_env.spec import SPEC

# Each one's module, its episodes by task, and how it is fitted.
GUESSERS = {
    "trained_guesser": (
        guesser,
        {"pipeline_medium": 2000, "pipeline_large": 1000},
        partial(guesser.train),
    ),
    "pair_guesser": (
        pair_guesser,
        {"pipeline_medium": 2400},
        partial(guesser.train, learning_rate=0.3, decay=0.002),
    ),
}
# Far from the seeds on which the guessers are measured.
FIRST_SEED = 5_000_000


def example(
    episode: Episode, gather: Callable[[Json], Steps[guesser.Features]] = guesser.gather
) -> tuple[guesser.Features, str]:
    """What a guesser sees of an episode, and the root that the grade then names."""
    opening = episode.opening().observation
    steps = gather(opening)
    try:
        action = next(steps)
        while True:
            action = steps.send(episode.step(action).observation)
    except StopIteration as gathered:
        last = episode.step({"action_type": "submit_root_cause", "node": opening["current_node"]})
        return gathered.value, last.observation["grade"]["root_cause"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=GUESSERS, default="trained_guesser")
    module, episodes, train = GUESSERS[parser.parse_args().name]
    catalog = Catalog([SPEC])
    examples = [
        example(catalog.reset(task_id=task_id, seed=FIRST_SEED + n), module.gather)
        for task_id, count in episodes.items()
        for n in range(count)
    ]
    model = {"version": 1, "episodes": episodes, "weights": train(examples)}
    module.WEIGHTS_FILE.write_text(json.dumps(model, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
