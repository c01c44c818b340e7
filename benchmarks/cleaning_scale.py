"""What ten times the rows costs a cleaning episode: `python -m benchmarks.cleaning_scale`."""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import fmean, median
from typing import Annotated, NamedTuple

import apsw
import typer

from data_cleaning_env.play.actions import fix_field, run_sql
from data_cleaning_env.spec import SPEC
from dataops_core.catalog import Catalog
from dataops_core.engines.quoting import quote_name
from dataops_core.episode import INVALID_PREFIX, Episode
from dataops_core.schemas import Json
from dataops_core.sharing import afresh

FIXES = 1_000
# Given the number of rows, gets ready and returns the work to measure.
Case = Callable[[int], Callable[[], object]]


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def _reset(rows: int) -> Episode:
    with afresh():
        episode = Catalog([SPEC]).reset(
            task_id="clean_large", seed=0, rows=rows, reward_mode="shaped", max_actions=2 * FIXES
        )
    episode.opening()
    return episode


def _play(episode: Episode, actions: list[Json]) -> None:
    for action in actions:
        result = episode.step(action).observation["last_action_result"]
        if result.startswith(INVALID_PREFIX):
            raise RuntimeError(result)


def reset_case(rows: int) -> Callable[[], object]:
    return partial(_reset, rows)


def update_case(rows: int) -> Callable[[], object]:
    """The episode's first statement, so it pays for the database too. It changes every row."""
    episode = _reset(rows)
    column = quote_name(episode.opening().observation["columns"][1])
    update = run_sql(f"UPDATE records SET {column} = unicode_upper({column}) || '!'")
    return partial(_play, episode, [update])


def fix_field_case(rows: int) -> Callable[[], object]:
    """Spread over the table, in `shaped` mode, which grades after every step."""
    episode = _reset(rows)
    column = episode.opening().observation["columns"][1]
    fixes = [fix_field(1 + at * rows // FIXES, column, "mended") for at in range(FIXES)]
    return partial(_play, episode, fixes)


CASES: dict[str, tuple[Case, float]] = {
    "reset": (reset_case, 12),
    "UPDATE": (update_case, 12),
    f"{FIXES:,} fix_field": (fix_field_case, 1.5),
}


def _seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def _peak_bytes(work: Callable[[], object]) -> int:
    """Python's peak and SQLite's, added."""
    sqlite_before = apsw.memory_used()
    apsw.memory_high_water(True)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak + apsw.memory_high_water() - sqlite_before


def _costs(case: Case, rows: int, repeats: int) -> tuple[Cost, Cost]:
    """Ten small runs take turns with one large, so that a busy spell slows both sizes alike."""
    small, large = [], []
    for _ in range(repeats):
        small.append(fmean(_seconds(case(rows)) for _ in range(10)))
        large.append(_seconds(case(10 * rows)))
    return (
        Cost(median(small), _peak_bytes(case(rows))),
        Cost(median(large), _peak_bytes(case(10 * rows))),
    )


def main(
    rows: Annotated[int, typer.Option(min=FIXES, max=10_000, help="The smaller size")] = 10_000,
    repeats: Annotated[int, typer.Option(min=1)] = 3,
) -> None:
    print(f"| work | {rows:,} rows | {10 * rows:,} rows | time | memory | limit |")
    print("|---|---|---|---|---|---|")
    all_met = True
    for name, (case, limit) in CASES.items():
        small, large = _costs(case, rows, repeats)
        ratios = (large.seconds / small.seconds, large.peak_bytes / small.peak_bytes)
        costs = (f"{c.seconds * 1000:,.0f} ms, {c.peak_bytes / 1e6:.1f} MB" for c in (small, large))
        cells = [name, *costs, *(f"{ratio:.1f}x" for ratio in ratios), f"{limit}x"]
        print(f"| {' | '.join(cells)} |", flush=True)
        all_met &= max(ratios) <= limit
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    typer.run(main)
