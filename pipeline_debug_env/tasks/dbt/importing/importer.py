"""The import, from a project's folder to a pack."""

import os
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dataops_core import seeding
from dataops_core.engines.duckdb import Results, Table, engine
from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.dbt.importing.added_rows import AddedRows
from pipeline_debug_env.tasks.dbt.importing.build import DbtSettings, Progress, build_copy
from pipeline_debug_env.tasks.dbt.importing.hidden_loads import HiddenLoad
from pipeline_debug_env.tasks.dbt.importing.lineage import Lineage
from pipeline_debug_env.tasks.dbt.importing.manifest import Manifest
from pipeline_debug_env.tasks.dbt.importing.playbook_checks import checked_slices
from pipeline_debug_env.tasks.dbt.importing.playbook_files import read_playbook
from pipeline_debug_env.tasks.dbt.importing.replay import Replay, replay
from pipeline_debug_env.tasks.dbt.importing.row_order import (
    ORDER_DEPENDENT,
    depends_on_order,
    steady_audits,
)
from pipeline_debug_env.tasks.dbt.importing.selection import harmless, health
from pipeline_debug_env.tasks.dbt.importing.verification import Verifier
from pipeline_debug_env.tasks.dbt.pack.contents import FORMAT
from pipeline_debug_env.tasks.dbt.pack.file import Project, is_pack, write_pack
from pipeline_debug_env.tasks.dbt.pack.playbook import Playbook
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

FAULTS_PER_KIND = 12


@dataclass(frozen=True)
class ImportReport:
    """What a pack holds, and what was left out of it."""

    project: str
    models: int
    sources: int
    tests: int
    added_rows: int
    # How many faults of each kind were verified.
    faults: Mapping[str, int]
    # Why each of these nodes gets no fault, and each of these tests is not kept.
    models_left_out: Mapping[str, str]
    tests_left_out: Mapping[str, str]


def import_dbt(
    project: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    dbt_command: str = "dbt",
    profiles_dir: str | os.PathLike[str] | None = None,
    target: str | None = None,
    variables: str | None = None,
    faults_per_kind: int = FAULTS_PER_KIND,
    progress: Progress | None = None,
) -> ImportReport:
    """Build a copy of a dbt project, and store it as a pack that plays without dbt.

    Args:
        project: The folder of `dbt_project.yml`. Nothing in it is changed.
        output: The pack's file.
        dbt_command: The dbt program, or a command line that runs it.
        profiles_dir: The folder of `profiles.yml`, if dbt would not find it from the project.
        target: The profile's target, which must use dbt-duckdb.
        variables: As dbt's `--vars`.
        faults_per_kind: How many faults of each kind to look for. More take longer.
        progress: Is called with a stage's name, its steps done and its steps in all.
    """
    folder, file = Path(project).expanduser().resolve(), Path(output).expanduser()
    _check_output(file)
    if faults_per_kind < 1:
        raise UsageError("faults_per_kind must be at least 1.")
    playbook = read_playbook(folder)
    profiles = None if profiles_dir is None else Path(profiles_dir).expanduser()
    settings = DbtSettings(dbt_command, profiles, target, variables)
    tell = progress or (lambda stage, done, total: None)
    with tempfile.TemporaryDirectory(prefix="dataops-import-") as scratch:
        build = build_copy(folder, Path(scratch), settings, tell)
        with closing(Manifest(build, Path(scratch))) as manifest:
            replayed = replay(manifest, tell)
    return _pack(manifest, replayed, playbook, file, faults_per_kind, tell)


def _check_output(file: Path) -> None:
    """Before any work is done."""
    if not file.parent.is_dir():
        raise UsageError(f"Cannot write {file}: there is no folder {file.parent}.")
    if not os.access(file.parent, os.W_OK):
        raise UsageError(f"Cannot write {file}: the folder is read-only.")
    if file.exists() and not (file.is_file() and (not file.stat().st_size or is_pack(file))):
        raise UsageError(f"{file} is there and is not a pack. Choose another --output.")


def _pack(
    manifest: Manifest,
    replayed: Replay,
    playbook: Playbook | None,
    file: Path,
    per_kind: int,
    progress: Progress,
) -> ImportReport:
    original, tests = replayed.warehouse, replayed.tests
    if not _row_count(original.sources):
        raise UsageError(
            "No seed or source has any rows. Load the warehouse of this target first."
            + _reasons(replayed.left_out)
        )
    rng = seeding.stream("import-dbt", manifest.name)
    unsteady = [model for model in original.sql if depends_on_order(original, model)]
    graded = [model for model in original.sql if model not in unsteady]
    if playbook:
        visible, *hidden = checked_slices(playbook, original, graded)
    else:
        visible, *hidden = _loads(replayed, graded, progress)
    empty = [model for model in graded if not engine().shape(visible[model]).row_count]
    verifier = Verifier(visible, hidden, tests, steady_audits(visible, unsteady), rng)
    mutations = verifier.mutations(
        [each for each in graded if each not in empty], per_kind, progress
    )
    left_out = {
        **replayed.left_out,
        **dict.fromkeys(unsteady, ORDER_DEPENDENT),
        **dict.fromkeys(empty, "it is empty"),
    }
    if not mutations:
        raise UsageError(
            f"No fault shows in any of the {len(original.sql)} SQL models. A fault needs a join, "
            f"filter or calculation over source rows.{_reasons(left_out)}"
        )
    nodes = [
        manifest.entries[name].node.model_copy(
            update={
                "sql": visible.sql.get(name),
                "read_only": ORDER_DEPENDENT if name in unsteady else None,
            }
        )
        for name in (*visible.sources, *visible.sql)
    ]
    # A playbook's seeds take their slices from the whole sources.
    stored = [original] if playbook else [visible, *hidden]
    loads = [{name: _parquet(table) for name, table in each.sources.items()} for each in stored]
    project = Project(
        format=FORMAT,
        name=manifest.name,
        run_date=f"{manifest.now:%Y-%m-%d}",
        nodes=tuple(nodes),
        tests=tuple(tests),
        figures=tuple(verifier.figures),
        mutations=tuple(mutations),
        loads=len(loads),
        results=Results({}, {}) if playbook else verifier.results(mutations),
        playbook=playbook,
    )
    write_pack(file, project, loads)
    return ImportReport(
        project=manifest.name,
        models=len(visible.sql),
        sources=len(visible.sources),
        tests=len(tests),
        added_rows=_row_count(stored[0].sources) - _row_count(original.sources),
        faults=dict(Counter(mutation.kind for mutation in mutations)),
        models_left_out=left_out,
        tests_left_out=replayed.dropped_tests,
    )


def _loads(replayed: Replay, graded: Sequence[str], progress: Progress) -> list[Warehouse]:
    """The visible load, one with other values, and one with other times as well."""
    warehouse, tests = replayed.warehouse, replayed.tests
    progress("Following columns", 0, 0)
    lineage = Lineage(warehouse, tests)
    rows = AddedRows(warehouse.sources, lineage, seeding.stream("added rows"))
    tell = partial(progress, "Adding rows")
    kept = harmless(rows.candidates, rows.apply, warehouse, health(warehouse, tests, graded), tell)
    visible = _stored(warehouse.with_tables(rows.apply(kept)))

    tell = partial(progress, "Making hidden loads")
    load = HiddenLoad(visible.sources, lineage)
    conditions = health(visible, tests, graded, same_rows=True)
    shifts = harmless(load.value_shifts(), load.apply, visible, conditions, tell)
    shifted = _stored(visible.with_tables(load.apply(shifts)))

    load = HiddenLoad(shifted.sources, lineage)
    conditions = health(shifted, tests, graded)
    shifts = harmless(load.time_shifts(), load.apply, shifted, conditions, tell)
    earlier = [_stored(shifted.with_tables(load.apply(shifts)))] if shifts else []
    return [visible, shifted, *earlier]


def _reasons(left_out: Mapping[str, str]) -> str:
    return "".join(f"\n  {name}: {reason}" for name, reason in left_out.items())


def _stored(warehouse: Warehouse) -> Warehouse:
    """With its sources as a pack will hold them."""
    sources = {name: Table.stored(_parquet(t)) for name, t in warehouse.sources.items()}
    return Warehouse(warehouse.sql, sources)


def _parquet(table: Table) -> bytes:
    return table.source if isinstance(table.source, bytes) else engine().parquet(table)


def _row_count(sources: Mapping[str, Table]) -> int:
    return sum(engine().shape(table).row_count for table in sources.values())
