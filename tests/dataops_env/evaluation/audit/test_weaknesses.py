from dataclasses import replace

import pytest

from data_cleaning_env import table_task
from dataops_core.audit.sample import Sample
from dataops_core.audit.weakness import KnownWeakness
from dataops_env import catalog
from dataops_env.evaluation.audit.checks import CHECKS, checks_of, run_check
from tests.support import broken_tasks as toy
from tests.support.commands import dataops

BUILT_IN = catalog.build_catalog()
# One task for each known weakness.
PLAYED = {
    "blind_update": "clean_small",
    "pair_guesser": "pipeline_medium",
    "revert_last_diff": "pipeline_repair",
}


def sample_of(task_id, episodes, of=BUILT_IN, **options):
    return Sample(
        of, [of.prepare({"task_id": task_id, "seed": n, **options}) for n in range(episodes)]
    )


def test_every_weakness_is_played_below():
    families = [family for spec in catalog.ENVIRONMENTS for family in spec.families]
    assert {name for family in families for name in family.weaknesses} == PLAYED.keys()


@pytest.mark.parametrize(("name", "task_id"), PLAYED.items())
def test_a_weakness_is_real_and_would_fail_a_low_ceiling(name, task_id):
    sample = sample_of(task_id, 20)
    found = run_check(name, sample)
    assert found.verdict in ("known", "unclear"), found.detail
    assert f"a known weakness of {task_id}@1" in found.detail
    lowered = replace(sample.family.weaknesses[name], ceilings={f"{task_id}@1": 0.05})
    sample.family = replace(sample.family, weaknesses={name: lowered})
    assert run_check(name, sample).verdict == "FAIL"


def test_a_ceiling_is_for_the_default_options():
    found = run_check("blind_update", sample_of("clean_small", 5, corruptions="mojibake"))
    assert (found.verdict, found.detail[:12]) == ("no target", "it has 1.000")


def test_a_users_table_is_not_held_to_them(tmp_path):
    (tmp_path / "clean.csv").write_text("city\n" + "Pune\nGoa\n" * 10)
    tables = catalog.build_catalog([table_task("cities", tmp_path / "clean.csv")])
    assert checks_of(sample_of("table:cities", 1, tables)) == CHECKS


@pytest.mark.parametrize(
    ("ceilings", "verdict", "code"),
    [
        ({"doubling@1": 1.0}, "known", 0),
        ({"doubling@1": 0.3}, "FAIL", 1),
        ({"doubling@0": 1.0}, "FAIL", 1),
    ],
    ids=["within", "past", "stated for another version"],
)
def test_the_command_fails_only_past_the_ceiling(ceilings, verdict, code, monkeypatch):
    spec = toy.spec_with(toy.Doubling)
    weaknesses = {"cheat": KnownWeakness(spec.agents["solver"], ceilings)}
    family = replace(spec.family_of("doubling"), tasks=spec.tasks, weaknesses=weaknesses)
    monkeypatch.setattr(catalog, "ENVIRONMENTS", [replace(spec, families=(family,))])
    run = dataops("audit --episodes 5")
    assert run.code == code
    assert ["doubling", "cheat", verdict] in [line.split()[:3] for line in run.out.splitlines()]
