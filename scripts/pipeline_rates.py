"""How often the solver and each shortcut win on the generated pipeline tasks, as a table.

python -m scripts.pipeline_rates [--episodes 300] [--split test] [--agent solver ...]
"""

import argparse
from collections import Counter
from collections.abc import Sequence

from dataops_core.agent import play
from dataops_core.catalog import Catalog
from dataops_core.task import SPLITS
from pipeline_debug_env.spec import SPEC

AGENTS = {**SPEC.agents, **SPEC.shortcuts}


def win_rates(
    task_id: str, split: str, indexes: Sequence[int], agents: Sequence[str]
) -> dict[str, float]:
    catalog = Catalog([SPEC])
    wins: Counter[str] = Counter()
    for index in indexes:
        for name in agents:
            episode = catalog.reset(task_id=task_id, split=split, index=index)
            *_, (_, last) = play(episode, AGENTS[name]())
            wins[name] += last.observation["grade"]["outcome"]
    return {name: wins[name] / len(indexes) for name in agents}


def main() -> None:
    generated = [task.id for task in SPEC.tasks if not task.starter]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=300)
    parser.add_argument("--first", type=int, default=10_000, help="the first index")
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--task", nargs="+", choices=generated, default=generated)
    parser.add_argument("--agent", nargs="+", choices=AGENTS, default=list(SPEC.shortcuts))
    asked = parser.parse_args()
    indexes = range(asked.first, asked.first + asked.episodes)
    rates = [win_rates(task_id, asked.split, indexes, asked.agent) for task_id in asked.task]
    print(f"| agent | {' | '.join(f'`{task_id}`' for task_id in asked.task)} |")
    print("|---" * (1 + len(rates)) + "|")
    for name in asked.agent:
        print(f"| `{name}` | {' | '.join(f'{each[name]:.1%}' for each in rates)} |")


if __name__ == "__main__":
    main()
