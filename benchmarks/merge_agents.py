"""The mean outcome of each agent and shortcut on a merge task, and what its seeds hold.

`python -m benchmarks.merge_agents merge_small`
"""

from collections import defaultdict
from statistics import fmean
from typing import Annotated

import typer

from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.merge.family import FAMILY
from data_cleaning_env.tasks.merge.levels import HARD, SMALL
from dataops_core.agent import Oracle, play
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.task import SPLITS

_ROWS = {"merge_small": SMALL.rows, "merge_hard": HARD.rows}


def _measured(
    catalog: Catalog, task: str, split: str, index: int, all_agents: bool
) -> dict[str, float]:
    setup = catalog.prepare({"task_id": task, "split": split, "index": index})
    # While this one is open, the others share its tables.
    episode = catalog.start(setup)
    *_, (_, last) = play(episode, Oracle(episode))
    grade, sources = last.observation["grade"], last.observation["tables"][2:]
    found = {
        "kinds": len(grade["by_kind"]),
        "items": grade["errors_at_start"],
        "share of rows kept": fmean(table["rows"] for table in sources) / _ROWS[task],
        "`oracle`": grade["outcome"],
    }
    for name, agent in {**FAMILY.agents, **FAMILY.shortcuts}.items():
        if all_agents or name == "noop":
            found[f"`{name}`"] = played_outcome(catalog.start(setup), agent())
    for name, informed in FAMILY.informed_shortcuts.items() if all_agents else ():
        copy = catalog.start(setup)
        found[f"`{name}`"] = played_outcome(copy, informed(copy))
    return found


def main(
    task: Annotated[str, typer.Argument(help="merge_small or merge_hard")],
    seeds: Annotated[int, typer.Option(min=1, help="Of each split")] = 100,
    full_seeds: Annotated[
        int, typer.Option(min=1, help="How many of them all agents play, beside noop and oracle")
    ] = 100,
) -> None:
    catalog = Catalog([SPEC])
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for split in SPLITS:
        for index in range(seeds):
            for name, value in _measured(catalog, task, split, index, index < full_seeds).items():
                results[name][split].append(value)
    print(f"| | {' | '.join(SPLITS)} | least | most |\n" + "|---" * (len(SPLITS) + 3) + "|")
    for name, by_split in results.items():
        values = [value for each in by_split.values() for value in each]
        cells = [*map(fmean, by_split.values()), min(values), max(values)]
        print(f"| {name} | {' | '.join(f'{cell:.3f}' for cell in cells)} |")


if __name__ == "__main__":
    typer.run(main)
