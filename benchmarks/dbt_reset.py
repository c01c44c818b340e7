"""What a dbt task costs to reset and to keep, beside its project's `dbt build`.

`python -m benchmarks.dbt_reset PROJECT PACK` for an imported project, and
`python -m benchmarks.dbt_reset projects/flights dbt_medium` for a built-in one.
"""

import gc
import pickle
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.rollouts import in_new_process
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from pipeline_debug_env import dbt_task
from pipeline_debug_env.spec import SPEC
from pipeline_debug_env.tasks.dbt.importing.build import DbtSettings, build_copy
from pipeline_debug_env.tasks.dbt.incident import Incident
from pipeline_debug_env.tasks.dbt.play.status import Status

MOST_MEGABYTES = 10
# How many resets one `dbt build` must pay for.
IMPORTED_TARGET = 100
BUILT_IN_TARGETS = {"dbt_medium": 50}


def _processes() -> list[psutil.Process]:
    """This one and the engine's."""
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def _cpu_seconds() -> float:
    """With that of children that have ended, such as dbt."""
    return sum(sum(each.cpu_times()[:4]) for each in _processes())


def _megabytes() -> float:
    gc.collect()
    return sum(each.memory_info().rss for each in _processes()) / 1e6


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0


@contextmanager
def _mean_cost(count: int = 1) -> Iterator[Cost]:
    cost, megabytes, seconds = Cost(), _megabytes(), _cpu_seconds()
    yield cost
    cost.seconds = (_cpu_seconds() - seconds) / count
    cost.megabytes = (_megabytes() - megabytes) / count


def _dbt_seconds(project: Path, command: str) -> tuple[float, float]:
    """Of `dbt seed`, and of the `dbt build` that follows it, both on a copy."""
    starts: dict[str, float] = {}

    def note_start(stage: str, done: int, total: int) -> None:
        if stage not in starts:
            starts[stage] = _cpu_seconds()

    with tempfile.TemporaryDirectory() as scratch:
        build_copy(project.resolve(), Path(scratch), DbtSettings(command), note_start)
        return starts["dbt build"] - starts["dbt seed"], _cpu_seconds() - starts["dbt build"]


def _reset(catalog: Catalog, arguments: Json, seed: int) -> Episode:
    episode = catalog.reset(**arguments, seed=seed)
    episode.opening()
    return episode


def _alarm_seconds(incidents: list[Incident]) -> float:
    """What the brief's figures cost when the faults are given. The first only warms up."""
    Status.of_symptom(incidents[0])
    with _mean_cost(len(incidents) - 1) as cost:
        for incident in incidents[1:]:
            Status.of_symptom(incident)
    return cost.seconds


def _run_tests(episode: Episode) -> None:
    step = episode.step({"action_type": "run_tests"})
    assert not step.was_invalid, step.observation["text"]


def main(
    project: Annotated[Path, typer.Argument(help="The folder of dbt_project.yml")],
    pack: Annotated[str, typer.Argument(help="Its pack, or the id of a built-in task")],
    dbt_command: str = "dbt",
    seeds: Annotated[int, typer.Option(min=1, help="Resets, which all stay open")] = 100,
    tested: Annotated[int, typer.Option(min=1, help="How many of them then run tests")] = 20,
) -> None:
    arguments: Json
    if pack in {task.id for task in SPEC.tasks}:
        catalog, target = Catalog([SPEC]), BUILT_IN_TARGETS.get(pack)
        arguments = {"task_id": pack, "project": project.resolve().name}
    else:
        catalog, target = Catalog([SPEC], [dbt_task("measured", pack)]), IMPORTED_TARGET
        arguments = {"task_id": "dbt:measured"}
    seed_seconds, build_seconds = _dbt_seconds(project, dbt_command)

    with _mean_cost() as cold_reset:
        first = _reset(catalog, arguments, 0)
    with _mean_cost(seeds) as reset:
        episodes = [_reset(catalog, arguments, seed) for seed in range(1, seeds + 1)]
    with _mean_cost() as cold_tests:
        _run_tests(first)
    with _mean_cost(min(tested, seeds)) as tests:
        for episode in episodes[:tested]:
            _run_tests(episode)

    floor = []
    if pack in BUILT_IN_TARGETS:
        seconds = in_new_process(_alarm_seconds, [each.incident for each in (first, *episodes)])
        floor = [("The same with no checks: only the brief's figures", seconds)]

    print("| CPU time | ms | dbt build over it |\n|---|---|---|")
    for name, seconds in (
        ("dbt seed, which is not counted", seed_seconds),
        ("dbt build", build_seconds),
        (f"Reset, mean of {seeds} seeds", reset.seconds),
        *floor,
        ("Reset and the first run_tests, mean", reset.seconds + tests.seconds),
        ("The process's first reset", cold_reset.seconds),
        ("The process's first reset and run_tests", cold_reset.seconds + cold_tests.seconds),
    ):
        print(f"| {name} | {1000 * seconds:,.0f} | {build_seconds / max(seconds, 1e-9):,.1f} |")
    held = reset.megabytes + tests.megabytes
    print("\n| memory | MB |\n|---|---|")
    for name, megabytes in (
        ("Growth for each open episode", reset.megabytes),
        ("The same, after its run_tests", held),
        ("The largest pickle", max(len(pickle.dumps(each)) for each in episodes) / 1e6),
        ("Growth for the first episode", cold_reset.megabytes + cold_tests.megabytes),
    ):
        print(f"| {name} | {megabytes:.3f} |")
    misses = []
    if target and reset.seconds * target > build_seconds:
        misses.append(f"A reset costs over 1/{target} of dbt build.")
    if target == IMPORTED_TARGET and max(held, reset.megabytes) >= MOST_MEGABYTES:
        misses.append(f"An open episode holds {MOST_MEGABYTES} MB or more.")
    sys.exit(" ".join(misses) or 0)


if __name__ == "__main__":
    typer.run(main)
