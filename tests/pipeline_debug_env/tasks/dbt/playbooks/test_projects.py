"""The built-in projects build with real dbt, and the shipped packs are their imports."""

import pytest

from dataops_core.engines.duckdb import difference
from pipeline_debug_env import import_dbt
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from pipeline_debug_env.tasks.dbt.tasks import HELD_OUT_PROJECTS, PACKS, PROJECTS, built_in_pack
from tests.support.dbt import ROOT, dbt_program

ALL_PROJECTS = PROJECTS + HELD_OUT_PROJECTS


@pytest.mark.parametrize("name", ALL_PROJECTS)
def test_the_pack_is_what_dbt_builds(name, tmp_path):
    output = tmp_path / "new.pack"
    report = import_dbt(
        ROOT / "projects" / name, output, dbt_command=dbt_program(), faults_per_kind=1
    )
    assert 35 <= report.models <= 70
    assert (report.models_left_out, report.tests_left_out) == ({}, {})
    new, shipped = open_pack(output), built_in_pack(name)
    assert new.nodes == shipped.nodes
    assert set(new.project.tests) == set(shipped.project.tests)
    assert new.project.playbook == shipped.project.playbook
    for source, rows in shipped.loads[0].items():
        assert difference(rows, new.loads[0][source]) is None


def test_the_packs_are_small_and_credited():
    packs = sorted(PACKS.glob("*.pack"))
    assert [each.stem for each in packs] == sorted(ALL_PROJECTS)
    assert sum(each.stat().st_size for each in packs) < 10_000_000
    assert all(f"`{each.name}`" in (PACKS / "CREDITS.md").read_text() for each in packs)
