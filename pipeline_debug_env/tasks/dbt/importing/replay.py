"""Finds the part of a project that runs without dbt and gives the rows that dbt gave."""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from dataops_core.engines.duckdb import Table, difference, engine
from dataops_core.errors import InvalidAction, UsageError
from pipeline_debug_env.tasks.dbt.importing.build import Progress
from pipeline_debug_env.tasks.dbt.importing.manifest import MAX_ROWS, Manifest
from pipeline_debug_env.tasks.dbt.importing.row_order import depends_on_order
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse


@dataclass
class Replay:
    warehouse: Warehouse
    tests: list[DataTest] = field(default_factory=list)
    # Why each of these models is kept only as the rows that dbt gave it.
    frozen: dict[str, str] = field(default_factory=dict)
    # Why each of these tests is not kept.
    dropped_tests: dict[str, str] = field(default_factory=dict)


def replay(manifest: Manifest, progress: Progress) -> Replay:
    frozen: dict[str, str] = {}
    parents: dict[str, tuple[str, ...]] = {}
    for name, entry in manifest.entries.items():
        if entry.is_python:
            frozen[name] = "it is a Python model"
        elif entry.node.sql is not None:
            try:
                parents[name] = engine().references(entry.node.sql)
            except InvalidAction as error:
                frozen[name] = f"its SQL cannot be confined: {error}"
            if name in parents.get(name, ()):
                frozen[name], parents[name] = "it reads its own earlier rows", ()
    sql: dict[str, str] = {}
    sources: dict[str, Table] = {}
    # Models that differ from dbt's for a known cause, which their children inherit.
    excused: set[str] = set()
    order = [name for name in TopologicalSorter(parents).static_order() if name in manifest.entries]
    for done, name in enumerate(order):
        progress("Running the models without dbt", done, len(order))
        text = manifest.entries[name].node.sql
        if text is not None and name not in frozen:
            if manifest.entries[name].reads_clock or excused.intersection(parents[name]):
                excused.add(name)
            warehouse = Warehouse({**sql, name: text}, sources)
            if problem := _problem(warehouse, name, manifest, excused):
                frozen[name] = problem
            else:
                sql[name] = text
        if name not in sql:
            sources[name] = manifest.rows(name)
    if sum(engine().shape(table).row_count for table in sources.values()) > MAX_ROWS:
        raise UsageError(f"The sources have over {MAX_ROWS:,} rows. Import a sample of the data.")
    found = Replay(Warehouse(sql, sources), frozen=frozen)
    for test in manifest.tests:
        if problem := _test_problem(found.warehouse, test):
            found.dropped_tests[test.name] = problem
        else:
            found.tests.append(test)
    return found


def _problem(warehouse: Warehouse, name: str, manifest: Manifest, excused: set[str]) -> str | None:
    try:
        engine().shape(warehouse[name])
    except InvalidAction as error:
        return f"it does not run without dbt: {error}"
    differs = difference(manifest.rows(name), warehouse[name])
    if differs is None or name in excused:
        return None
    if depends_on_order(warehouse, name):
        excused.add(name)
        return None
    return f"without dbt's hooks and settings, {differs.reason}"


def _test_problem(warehouse: Warehouse, test: DataTest) -> str | None:
    try:
        failures = warehouse.failures(test) if test.node in warehouse else None
    except InvalidAction:
        failures = None
    if failures is None:
        return "it does not run on the models that were kept"
    return "it fails already" if failures else None
