"""Open data that tasks are made from. CREDITS.md, beside this file, gives sources and licences.

Seeds draw from these files, so a file that a released task reads is never changed.
"""

import csv
import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class OpenTable:
    columns: tuple[str, ...]
    # Text as published. A missing value is "".
    rows: tuple[tuple[str, ...], ...]

    def records(self) -> list[dict[str, str]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@cache
def load(dataset: str, table: str) -> OpenTable:
    """One table, read once in a process."""
    path = Path(__file__).parent / dataset / f"{table}.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        columns, *rows = csv.reader(file)
    # Most values repeat, and one copy of each takes a fraction of the memory.
    values: dict[str, str] = {}
    return OpenTable(tuple(columns), tuple(tuple(map(values.setdefault, row, row)) for row in rows))
