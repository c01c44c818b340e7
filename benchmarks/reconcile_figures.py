"""The figures of docs/reconcile.md: what each agent and shortcut earns, and what is planted.

`python -m benchmarks.reconcile_figures`. Only its times depend on the machine.
"""

import pickle
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import fmean

import typer

from data_cleaning_env.tasks.reconcile.family import FAMILY
from dataops_core.agent import Oracle, play
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.task import SPLITS
from dataops_env.catalog import build_catalog
from dataops_env.cli.output import with_progress


def _figures(
    catalog: Catalog, split: str, index: int, kinds: set[str]
) -> Iterator[tuple[str, float]]:
    start = time.process_time()
    with closing(catalog.reset(task_id="reconcile", split=split, index=index)) as episode:
        seconds, snapshot = time.process_time() - start, pickle.dumps(episode)
    with closing(pickle.loads(snapshot)) as episode:
        steps = [step for _, step in play(episode, FAMILY.agents["solver"]())]
    grade = steps[-1].observation["grade"]
    yield "`solver`", grade["outcome"]
    for name, informed in {"oracle": Oracle, **FAMILY.informed_shortcuts}.items():
        episode = pickle.loads(snapshot)
        yield f"`{name}`", played_outcome(episode, informed(episode))
    for name, agent in {"noop": FAMILY.agents["noop"], **FAMILY.shortcuts}.items():
        yield f"`{name}`", played_outcome(pickle.loads(snapshot), agent())
    tallies = grade["by_kind"].values()
    kinds.update(grade["by_kind"])
    yield "actions of `solver`", len(steps)
    yield "kinds", len(tallies)
    yield "graded items", grade["errors_at_start"]
    yield "ungraded items", grade["ungraded"]
    shares = (each["ungraded"] / (each["ungraded"] + each["errors"]) for each in tallies)
    yield "largest ungraded share of a kind", max(shares)
    yield "CPU seconds of a reset", seconds


def main(episodes: int = 100) -> None:
    catalog = build_catalog()
    for split in SPLITS:
        kinds: set[str] = set()
        columns = defaultdict(list)
        for index in with_progress(range(episodes), split, episodes):
            for name, value in _figures(catalog, split, index, kinds):
                columns[name].append(value)
        print(f"{split}: {len(kinds)} kinds in all\n\n| | mean | least | most |\n|---|---|---|---|")
        for name, values in columns.items():
            print(f"| {name} | {fmean(values):.3f} | {min(values):.3f} | {max(values):.3f} |")
        print(flush=True)


if __name__ == "__main__":
    typer.run(main)
