"""What a task on several tables costs to reset, at its default size and with ten times the rows.

`python -m benchmarks.dataset_reset merge_hard`. The task must have an option for its size.
"""

import sys
import time
from contextlib import closing
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from dataops_core.catalog import Catalog
from dataops_core.schemas import Json
from dataops_core.sharing import afresh
from dataops_env.catalog import build_catalog

MOST_SECONDS = 2
GROWTH = 10
MOST_COST_RATIO = 15


class Reset(NamedTuple):
    seconds: float
    rows: int


def _reset(catalog: Catalog, arguments: Json) -> Reset:
    start = time.process_time()
    with afresh(), closing(catalog.reset(**arguments)) as episode:
        tables = episode.opening().observation["tables"]
        return Reset(time.process_time() - start, sum(table["rows"] for table in tables))


def _seconds(resets: list[Reset]) -> float:
    return fmean(each.seconds for each in resets)


def _rows(resets: list[Reset]) -> float:
    return fmean(each.rows for each in resets)


def main(
    task: Annotated[str, typer.Argument(help="The id of a task on several tables")],
    large: Annotated[int, typer.Option(help="Ten times the default of its size option")],
    option: Annotated[str, typer.Option(help="The name of that option")] = "rows",
    seeds: Annotated[int, typer.Option(min=1, help="Resets of each split and size")] = 3,
    only: Annotated[str | None, typer.Option("--split", help="Else all but train")] = None,
) -> None:
    catalog, misses = build_catalog(), []
    print("| split | rows | mean s | slowest s | first s | rows, large | mean s, large | ratio |")
    print("|---" * 8 + "|")
    for split in [only] if only else [s for s in catalog.task(task).splits if s != "train"]:
        places = [{"task_id": task, "split": split, "index": index} for index in range(seeds)]
        # A process reads each data set once, which is timed apart.
        first = max(_reset(catalog, place).seconds for place in places)
        pairs = [
            (_reset(catalog, place), _reset(catalog, {**place, option: large})) for place in places
        ]
        usual, grown = map(list, zip(*pairs, strict=True))
        slowest, ratio = max(each.seconds for each in usual), _seconds(grown) / _seconds(usual)
        print(
            f"| {split} | {_rows(usual):,.0f} | {_seconds(usual):.2f} | {slowest:.2f} "
            f"| {first:.2f} | {_rows(grown):,.0f} | {_seconds(grown):.2f} | {ratio:.1f} |"
        )
        if max(first, slowest) >= MOST_SECONDS:
            misses.append(f"A reset of {split} takes {MOST_SECONDS} s or more.")
        if ratio > MOST_COST_RATIO:
            misses.append(f"On {split}, {GROWTH} times the rows cost over {MOST_COST_RATIO} times.")
    sys.exit(" ".join(misses) or 0)


if __name__ == "__main__":
    typer.run(main)
