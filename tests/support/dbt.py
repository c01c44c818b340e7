"""dbt itself, projects for it, and imports that need no dbt."""

import shlex
import shutil
import tarfile
from pathlib import Path
from unittest import mock

import duckdb
import pytest

from dataops_env.catalog import build_catalog
from pipeline_debug_env import dbt_task
from pipeline_debug_env.tasks.dbt.importing import importer
from pipeline_debug_env.tasks.dbt.importing.build import Build
from pipeline_debug_env.tasks.dbt.importing.profile import Profile
from tests.support.episodes import recorded

ROOT = Path(__file__).parents[2]
PUBLIC_PROJECTS = ROOT.parent / "shared/data/dbt"


def dbt_command():
    """A command line that runs dbt. Without dbt, the test skips."""
    folder = ROOT / ".venv/dbt/bin"
    if not shutil.which(folder / "dbt"):
        pytest.skip("needs dbt: `make install-dbt`")
    # With -P, the script's folder is not searched, where `dbt` is this file.
    return shlex.join(map(str, [folder / "python", "-P", ROOT / "tests/support/quick_dbt.py"]))


def single_run_command():
    """`dbt build` loads the seeds too, which is safe in a project that declares no sources."""
    # The import's second run is `build --exclude resource_type:seed`, and then its flags.
    script = f'[ "$1" = seed ] || {{ shift 3; {dbt_command()} build "$@"; }}'
    return shlex.join(["sh", "-c", script, "dbt"])


def public_project(name, folder):
    """jaffle_shop, stripe or quickbooks, unpacked into `folder`."""
    archive = PUBLIC_PROJECTS / f"{name}.tar.gz"
    if not archive.exists():
        pytest.skip(f"needs the public dbt project {name} in ../shared/data/dbt")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder / name


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def import_sql(pack, sources, models, tests=None, beforehand="", **options):
    """Import a project that DuckDB builds here, in place of a dbt run of ten seconds.

    `sources` and `models` give each table's SELECT, parents first, with bare table names. A source
    of None is declared and not there. A model may be a pair: its SQL, and a SELECT of the rows
    that dbt gave it. `tests` gives each test's node and failing rows, and perhaps its config.
    `beforehand` is run first. Returns the report.
    """
    pairs = {name: (sql, sql) if isinstance(sql, str) else sql for name, sql in models.items()}

    def build(project, scratch, settings, progress):
        database = scratch / "warehouse.duckdb"
        with duckdb.connect(database, config={"threads": 1}) as connection:
            connection.execute(f"set TimeZone = 'UTC'; {beforehand}").fetchall()
            for name, sql in (sources | {name: pair[1] for name, pair in pairs.items()}).items():
                if sql:
                    connection.execute(f'create or replace table "{name}" as {sql}').fetchall()
        manifest = _manifest(sources, {name: pair[0] for name, pair in pairs.items()}, tests or {})
        return Build(manifest, Profile("dev", {"warehouse": database}), (scratch, project))

    with mock.patch.object(importer, "build_copy", build):
        return importer.import_dbt(pack.parent, pack, **options)


def _manifest(sources, models, tests):
    def node(kind, name, **more):
        return {
            "unique_id": f"{kind}.{name}",
            "resource_type": kind,
            "package_name": "shop",
            "name": name,
            "relation_name": f'"warehouse"."main"."{name}"',
            "description": f"The {kind} {name}.",
            "columns": {},
            **more,
        }

    def test(name, tested, sql, config=None):
        usual = {"severity": "ERROR", "fail_calc": "count(*)", "error_if": "!= 0"}
        parents = {"nodes": [f"model.{tested}", f"source.{tested}"]}
        config = usual | (config or {})
        return node("test", name, compiled_code=sql, depends_on=parents, config=config)

    nodes = [node("model", name, compiled_code=sql, language="sql") for name, sql in models.items()]
    nodes += [test(name, *each) for name, each in tests.items()]
    return {
        "metadata": {"project_name": "shop", "generated_at": "2025-03-01T08:00:00Z"},
        "nodes": {each["unique_id"]: each for each in nodes},
        "sources": {f"source.{name}": node("source", name) for name in sources},
    }


def outcome(pack, agent, seed, **options):
    """What a built-in agent earns on a pack."""
    catalog = build_catalog([dbt_task("mine", pack)])
    _, steps = recorded(agent, catalog, task_id="dbt:mine", seed=seed, **options)
    return steps[-1][1]["observation"]["grade"]["outcome"]
