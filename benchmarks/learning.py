"""How well and how soon the playground's policy learns: `python -m benchmarks.learning`."""

import time
from statistics import fmean

from dataops_env.learning import Learner, Policy
from dataops_env.learning.training import BATCH_EPISODES, TASK_IDS
from dataops_env.web.jobs import TRAINING_EPISODES

RUNS = 5


def trained_outcomes(task_id: str, shuffled: bool) -> list[float]:
    learners = [Learner(task_id, seed, shuffled) for seed in range(RUNS)]
    batches = TRAINING_EPISODES // BATCH_EPISODES
    return [learner.evaluate(learner.train(Policy(), batches)) for learner in learners]


def main() -> None:
    print("| task | trained (worst run) | shuffled | heuristic | random | CPU a run |")
    print("|---|---|---|---|---|---|")
    for task_id in TASK_IDS:
        start = time.process_time()
        real = trained_outcomes(task_id, shuffled=False)
        seconds = (time.process_time() - start) / RUNS
        shuffled = trained_outcomes(task_id, shuffled=True)
        heuristic, random = map(Learner(task_id).reference, ("heuristic", "random"))
        print(
            f"| `{task_id}` | {fmean(real):.2f} ({min(real):.2f}) | {fmean(shuffled):.2f} "
            f"| {heuristic:.2f} | {random:.2f} | {seconds:.1f} s |"
        )


if __name__ == "__main__":
    main()
