import pytest

from dataops_env import catalog
from dataops_env.evaluation.audit.checks import CHECKS
from tests.pipeline_debug_env.tasks.dbt.audit import test_checks as dbt_tests
from tests.support import broken_tasks as toy
from tests.support.commands import dataops, table_flag


def verdicts(run):
    return {
        words[1]: words[2] for words in map(str.split, run.out.split("\n\n")[0].splitlines()[2:])
    }


DEFECTS = [
    (toy.Doubling, []),
    (toy.PaysForNothing, ["floor"]),
    (toy.NeverPaysInFull, ["ceiling"]),
    (toy.HidesTheNumber, ["solver"]),
    (toy.PaysForAGuess, ["shortcuts"]),
    (toy.HashesStrings, ["determinism"]),
    (toy.ForgetsWhenPickled, ["snapshots"]),
    (toy.HasAnUndeclaredField, ["schemas"]),
    (toy.ShowsItsSeed, ["secrecy"]),
    (toy.ShowsItsAnswer, ["secrecy"]),
    (toy.Crashes, ["ceiling", "determinism", "snapshots", "schemas", "secrecy"]),
]


def test_every_check_has_a_defect_that_fails_it_alone():
    assert {failing[0] for _, failing in DEFECTS if len(failing) == 1} == CHECKS.keys()


def test_each_check_of_a_built_in_family_has_a_test_in_which_it_fails():
    families = [family for spec in catalog.ENVIRONMENTS for family in spec.families]
    failing = {
        "symptoms": dbt_tests.test_a_fault_that_shows_only_beside_another_fails,
        "cheats": dbt_tests.test_a_hidden_load_that_hides_nothing_fails,
        "witness": dbt_tests.test_a_witness_that_does_not_hold_fails,
    }
    assert {name for family in families for name in family.checks} == failing.keys()


@pytest.mark.parametrize(("episode", "failing"), DEFECTS)
def test_each_defect_fails_its_own_check(episode, failing, monkeypatch):
    monkeypatch.setattr(catalog, "ENVIRONMENTS", [toy.spec_with(episode)])
    run = dataops("audit --episodes 5")
    assert [check for check, verdict in verdicts(run).items() if verdict != "pass"] == failing
    assert run.code == bool(failing)


def test_a_budget_too_small_for_the_solver_fails():
    run = dataops("audit --task pipeline_small --episodes 8 --option max_actions=1")
    assert (run.code, verdicts(run)["ceiling"], verdicts(run)["solver"]) == (1, "pass", "FAIL")


def test_a_users_table_is_audited_with_no_target_for_the_solver(tmp_path):
    run = dataops("audit --episodes 1", table_flag(tmp_path))
    assert run.code == 0, run.out
    assert run.out.count("table:cities") == 8
    assert "solver       no target" in run.out
