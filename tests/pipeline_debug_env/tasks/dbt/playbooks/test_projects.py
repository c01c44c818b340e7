"""The built-in projects build with real dbt, and the shipped packs are their imports."""

import json
from contextlib import closing

import pytest

from dataops_core.engines.duckdb import difference
from pipeline_debug_env.tasks.dbt.importing import verification
from pipeline_debug_env.tasks.dbt.importing.build import DbtSettings, build_copy
from pipeline_debug_env.tasks.dbt.importing.manifest import Manifest
from pipeline_debug_env.tasks.dbt.importing.playbook_files import read_playbook
from pipeline_debug_env.tasks.dbt.importing.replay import replay
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from pipeline_debug_env.tasks.dbt.tasks import HELD_OUT_PROJECTS, PACKS, PROJECTS, built_in_pack
from tests.support.commands import dataops
from tests.support.dbt import ROOT, single_run_command

ALL_PROJECTS = PROJECTS + HELD_OUT_PROJECTS
KIND = "wrong_aggregate"


@pytest.fixture(autouse=True)
def no_debug_log(monkeypatch):
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "none")


def assert_shipped(name, nodes, tests, playbook, sources):
    shipped = built_in_pack(name)
    assert 35 <= len(shipped.sql) <= 70
    assert nodes == shipped.nodes
    assert set(tests) == set(shipped.project.tests)
    assert playbook == shipped.project.playbook
    for source, rows in shipped.loads[0].items():
        assert difference(rows, sources[source]) is None


def test_an_import_gives_the_shipped_pack(tmp_path, monkeypatch):
    # A pack's faults are not compared, and trying every kind takes long.
    monkeypatch.setattr(verification, "KINDS", {KIND: verification.KINDS[KIND]})
    name, output = ALL_PROJECTS[0], tmp_path / "new.pack"
    flags = "--output", output, "--dbt-command", single_run_command()
    run = dataops("import-dbt --json --faults-per-kind 1", ROOT / "projects" / name, *flags)
    assert run.code == 0, run.err
    report, new = json.loads(run.out), open_pack(output)
    assert (report["models_left_out"], report["tests_left_out"]) == ({}, {})
    assert report["faults"] == {KIND: 1}
    assert_shipped(name, new.nodes, new.project.tests, new.project.playbook, new.loads[0])


@pytest.mark.parametrize("name", ALL_PROJECTS[1:])
def test_the_pack_is_what_dbt_builds(name, tmp_path):
    """The rest of an import follows from what is compared here, and passed for the shipped pack."""
    folder = ROOT / "projects" / name
    build = build_copy(folder, tmp_path, DbtSettings(single_run_command()), lambda *told: None)
    with closing(Manifest(build, tmp_path)) as manifest:
        found = replay(manifest, lambda *told: None)
    assert (found.left_out, found.dropped_tests) == ({}, {})
    nodes = {each: entry.node for each, entry in manifest.entries.items()}
    assert_shipped(name, nodes, found.tests, read_playbook(folder), found.warehouse.sources)


def test_the_packs_are_small_and_credited():
    packs = sorted(PACKS.glob("*.pack"))
    assert [each.stem for each in packs] == sorted(ALL_PROJECTS)
    assert sum(each.stat().st_size for each in packs) < 10_000_000
    assert all(f"`{each.name}`" in (PACKS / "CREDITS.md").read_text() for each in packs)
