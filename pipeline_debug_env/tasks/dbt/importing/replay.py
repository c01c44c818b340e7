"""Finds the part of a project that runs without dbt and gives the rows that dbt gave."""

from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from dataops_core.engines.duckdb import Table, difference, engine
from dataops_core.errors import InvalidAction, UsageError
from pipeline_debug_env.tasks.dbt.importing.build import Progress
from pipeline_debug_env.tasks.dbt.importing.manifest import (
    MAX_ROWS,
    Manifest,
    TooManyRows,
    Unreadable,
)
from pipeline_debug_env.tasks.dbt.importing.row_order import depends_on_order
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest
from pipeline_debug_env.tasks.dbt.play.limits import STATEMENT_SECONDS
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

# An agent must be able to mend a model within the limit on an edit.
_MODEL_SECONDS = STATEMENT_SECONDS * 0.75
_SAMPLE = "Import a sample of the data."


@dataclass
class Replay:
    warehouse: Warehouse
    tests: list[DataTest] = field(default_factory=list)
    # Why each of these nodes is kept only as the rows that dbt gave it, or not at all.
    left_out: dict[str, str] = field(default_factory=dict)
    # Why each of these tests is not kept.
    dropped_tests: dict[str, str] = field(default_factory=dict)


def replay(manifest: Manifest, progress: Progress) -> Replay:
    left_out = {name: entry.frozen for name, entry in manifest.entries.items() if entry.frozen}
    parents: dict[str, tuple[str, ...]] = {}
    for name, entry in manifest.entries.items():
        try:
            parents[name] = () if entry.node.sql is None else engine().references(entry.node.sql)
        except InvalidAction as error:
            left_out[name], parents[name] = f"its SQL cannot be confined: {error}", ()
    order = [name for name in _parents_first(parents, left_out) if name in manifest.entries]
    read = {parent for each in parents.values() for parent in each}
    sql: dict[str, str] = {}
    sources: dict[str, Table] = {}
    # Models that differ from dbt's for a known cause, which their children inherit.
    excused: set[str] = set()
    for done, name in enumerate(order):
        progress("Running the models without dbt", done, len(order))
        text = manifest.entries[name].node.sql
        try:
            rows = manifest.rows(name)
        except Unreadable as error:
            if isinstance(error, TooManyRows) and text is None and name in read:
                raise UsageError(f"{name} has over {MAX_ROWS:,} rows. {_SAMPLE}") from None
            left_out[name] = str(error)
            continue
        if text is not None and name not in left_out:
            if manifest.entries[name].reads_clock or excused.intersection(parents[name]):
                excused.add(name)
            if problem := _problem(Warehouse({**sql, name: text}, sources), name, rows, excused):
                left_out[name] = problem
            else:
                sql[name] = text
        if name not in sql:
            sources[name] = rows
    if sum(engine().shape(table).row_count for table in sources.values()) > MAX_ROWS:
        raise UsageError(f"The sources have over {MAX_ROWS:,} rows. {_SAMPLE}")
    found = Replay(Warehouse(sql, sources), left_out=left_out)
    found.dropped_tests = dict.fromkeys(manifest.loose_tests, "it reads no model or source")
    for test in manifest.tests:
        if problem := _test_problem(found.warehouse, test):
            found.dropped_tests[test.name] = problem
        else:
            found.tests.append(test)
    return found


def _parents_first(parents: dict[str, tuple[str, ...]], left_out: dict[str, str]) -> list[str]:
    """A table that is named with no `ref` can close a circle. One of its models is left out."""
    while True:
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            name = min(error.args[1])
            left_out[name], parents[name] = "it reads its own earlier rows", ()


def _problem(warehouse: Warehouse, name: str, built: Table, excused: set[str]) -> str | None:
    try:
        with engine().time_limit(_MODEL_SECONDS):
            engine().shape(warehouse[name])
        differs = None if name in excused else difference(built, warehouse[name])
    except InvalidAction as error:
        return f"it does not run without dbt: {error}"
    if differs and not depends_on_order(warehouse, name):
        return f"without dbt's hooks and settings, {differs.reason}"
    if differs:
        excused.add(name)
    return None


def _test_problem(warehouse: Warehouse, test: DataTest) -> str | None:
    try:
        with engine().time_limit(_MODEL_SECONDS):
            failures = warehouse.failures(test) if test.node in warehouse else None
    except InvalidAction:
        failures = None
    if failures is None:
        return "it does not run on the models that were kept"
    return "it fails already" if failures else None
