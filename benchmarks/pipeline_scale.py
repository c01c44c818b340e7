"""What a generated warehouse costs to reset and to keep: `python -m benchmarks.pipeline_scale`."""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

import apsw
import typer

from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.sharing import afresh
from pipeline_debug_env.dag.pipeline import Pipeline, Sources
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.spec import SPEC
from pipeline_debug_env.tasks.warehouse.incidents.scenario import build_scenario, healthy_pipeline
from pipeline_debug_env.tasks.warehouse.tasks import recipe_for

CATALOG = Catalog([SPEC])
Work = Callable[[], object]


def _reset(seed: int, nodes: int | None = None) -> Episode:
    with afresh():
        episode = CATALOG.reset(task_id="pipeline_medium", seed=seed, nodes=nodes)
    episode.opening()
    return episode


def _build(pipeline: Pipeline, sources: Sources) -> None:
    with Run(pipeline, sources):
        pass


def _plain_build(seed: int) -> Work:
    """Loading that seed's rows and running each model once, with no fault, test or check."""
    setup = CATALOG.prepare({"task_id": "pipeline_medium", "seed": seed})
    scenario = build_scenario(recipe_for(setup))
    return partial(_build, healthy_pipeline(scenario.warehouse), scenario.sources)


def _mean_milliseconds(rounds: Sequence[Sequence[Work]]) -> list[float]:
    """For each place in a round. They take turns, so that a busy spell slows all of them."""
    totals = [0.0] * len(rounds[0])
    for works in rounds:
        for place, work in enumerate(works):
            start = time.process_time()
            work()
            totals[place] += time.process_time() - start
    return [total * 1000 / len(rounds) for total in totals]


def _idle_megabytes(seed: int) -> float:
    """Python's memory and SQLite's, after the actions that make an episode keep the most."""
    gc.collect()
    sqlite_before = apsw.memory_used()
    tracemalloc.start()
    episode = _reset(seed)
    for node in episode.opening().observation["graph"]:
        episode.step(
            {
                "action_type": "inspect_node" if episode.actions_taken else "view_history",
                "node": node,
            }
        )
    gc.collect()
    held = tracemalloc.get_traced_memory()[0] + apsw.memory_used() - sqlite_before
    tracemalloc.stop()
    return held / 1e6


def main(seeds: Annotated[int, typer.Option(min=5)] = 100) -> None:
    _reset(0)
    reset, build = _mean_milliseconds(
        [(partial(_reset, seed), _plain_build(seed)) for seed in range(seeds)]
    )
    sizes = (25, 100, 400)
    rounds = [tuple(partial(_reset, seed, nodes) for nodes in sizes) for seed in range(seeds // 5)]
    small, middle, large = _mean_milliseconds(rounds)
    idle = max(map(_idle_megabytes, range(seeds // 5)))
    rows = (
        (f"Medium reset ({reset:.0f} ms), in plain builds ({build:.1f} ms)", reset / build, 8),
        (f"Reset of 100 nodes ({middle:.0f} ms), in resets of 25", middle / small, 6),
        (f"Reset of 400 nodes ({large:.0f} ms), in resets of 100", large / middle, 6),
        ("Largest idle medium episode, in MB", idle, 1),
    )
    print("| measure | result | limit |\n|---|---|---|")
    for name, result, limit in rows:
        print(f"| {name} | {result:.2f} | {limit} |")
    sys.exit(0 if all(result <= limit for _, result, limit in rows) else 1)


if __name__ == "__main__":
    typer.run(main)
