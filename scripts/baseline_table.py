"""Plays the rule-based agents on every task that has them all, and writes docs/baselines.md."""

from pathlib import Path

import typer

from dataops_env.cli.output import with_progress
from dataops_env.evaluation.logs.summary import Summary, summarize
from dataops_env.evaluation.run.plan import plan_trials
from dataops_env.evaluation.run.player import Player

PAGE = Path(__file__).parents[1] / "docs" / "baselines.md"
AGENTS = ("noop", "random", "heuristic", "solver", "oracle")
COLUMNS = [*((agent, "test") for agent in AGENTS), ("solver", "train"), ("solver", "transfer")]
TEXT = """\
# Baselines

Mean `outcome` of the rule-based agents over indexes 0 to {last} of the `test` split, with the 95%
interval in brackets. The last two columns are `solver` on the other splits. Starter tasks have no
`transfer` split.

{table}

`python -m scripts.baseline_table --episodes {episodes}` writes this page. Episodes are seeded,
so the figures do not depend on the machine. For one cell:

```sh
dataops eval --agent solver --task clean_small --split test --episodes {episodes}
```

| agent | plays |
|---|---|
| `noop` | Changes nothing and names no cause. This is the floor. |
| `random` | Random actions. |
| `heuristic` | Cleaning: formats only. Pipelines: compares nodes with their parents, upstream. |
| `solver` | The strongest rule-based play. It sees only observations, as a model does. |
| `oracle` | The truth, through the public actions. This is the ceiling. |

The solvers were written with knowledge of the kinds of dirt and fault, those of `transfer`
included. Their `transfer` column shows that the split can be solved, not that they generalise.

The tasks on several tables have their figures on their own pages, and so do
[the dbt tasks](dbt-incidents.md#measured), which have no solver. No
language model of useful size has been run on the tasks here. To measure one, see
[Evaluation](evaluation.md).
"""


def _results(agent: str, split: str, episodes: int) -> dict[str, Summary]:
    player = Player(agent)
    catalog = player.catalog
    solved = [task for task in catalog.tasks if "heuristic" in catalog.family_of(task).agents]
    names = [task.id for task in solved if split in task.splits]
    trials = plan_trials(player, names, range(episodes), split=split)
    records = with_progress(map(player.play, trials), f"{agent}, {split}", len(trials))
    return {summary.task_id: summary for summary in summarize(records)}


def _cell(summary: Summary | None, agent: str) -> str:
    if summary is None:
        return ""
    if summary.errors or summary.interval is None:
        raise RuntimeError(f"{agent} failed on {summary.task_id}: {summary.errors[0]}")
    mean = f"{summary.mean('outcome'):.3f}"
    if agent in ("noop", "oracle"):
        return mean
    return "{} ({:.2f}–{:.2f})".format(mean, *summary.interval)


def main(episodes: int = 100) -> None:
    results = [(agent, _results(agent, split, episodes)) for agent, split in COLUMNS]
    names = [f"`{agent}`" + f", {split}" * (split != "test") for agent, split in COLUMNS]
    rows = [["task", *names], ["---"] * (len(names) + 1)]
    for task_id in results[0][1]:
        rows.append([f"`{task_id}`", *(_cell(each.get(task_id), agent) for agent, each in results)])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    PAGE.write_text(TEXT.format(table=table, episodes=episodes, last=episodes - 1), "utf-8")


if __name__ == "__main__":
    typer.run(main)
