"""What a run shows of one node: its rows, its actual columns and its tests' results."""

from collections.abc import Sequence
from types import NoneType

import orjson

from dataops_core.schemas import Json
from pipeline_debug_env.dag.pipeline import Node, Value
from pipeline_debug_env.dag.runner import Run

_TYPE_NAMES = {int: "INTEGER", float: "REAL", str: "TEXT"}


def node_facts(run: Run, node: Node, sample_rows: int) -> bytes:
    """As JSON, which is small while it is kept and a fresh copy each time that it is read."""
    tests = [
        {"name": test.name, "failures": run.failures(test), "note": test.note}
        for test in node.tests
    ]
    facts: Json = {"row_count": None, "sample": None, "actual": None, "tests": tests}
    if run.built(node.name):
        facts |= {"error": None, **_row_facts(run, node.name, sample_rows)}
    else:
        facts["error"] = run.errors.get(node.name, "skipped, because a parent did not build")
    # orjson's result keeps the spare room of its buffer, and a copy does not.
    return bytes(memoryview(orjson.dumps(facts)))


def _row_facts(run: Run, name: str, sample_rows: int) -> Json:
    table = run.table(name)
    count = len(table.rows)
    size = min(count, sample_rows)
    spread = (table.rows[n * count // size] for n in range(size))
    return {
        "row_count": count,
        "sample": {
            "columns": table.columns,
            "rows": [without_noise(row) for row in spread],
            "cut": size < count,
        },
        "actual": [
            _profile(column, [row[at] for row in table.rows])
            for at, column in enumerate(table.columns)
        ],
    }


def _profile(name: str, values: Sequence[Value]) -> Json:
    types = sorted(_TYPE_NAMES[each] for each in set(map(type, values)) - {NoneType})
    return {
        "name": name,
        "type": "/".join(types) or "NULL",
        "nulls": values.count(None),
        "distinct": len(set(values) - {None}),
    }


def without_noise(row: Sequence[Value]) -> list[Value]:
    """0.1 + 0.2 as 0.3."""
    return [float(f"{value:.12g}") if isinstance(value, float) else value for value in row]
