"""Each of the dbt tasks' own audit checks passes on a sound task, and fails on an unsound one."""

from dataclasses import dataclass

import pytest

from dataops_core.audit.sample import Sample
from dataops_core.engines.duckdb import Table, difference
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.audit.checks import run_check
from pipeline_debug_env.tasks.dbt.audit import cheat_sql, cheats
from pipeline_debug_env.tasks.dbt.incident import Evidence, Incident
from pipeline_debug_env.tasks.dbt.pack.contents import Splice
from pipeline_debug_env.tasks.dbt.play import grading
from tests.support import dbt_shop as shop
from tests.support.dbt_shop import FIGURES, SQL, Player, task_with


def checked(name, task, **options):
    catalog = build_catalog([task])
    setup = catalog.prepare({"task_id": shop.TASK_ID, "seed": 0, **options})
    found = run_check(name, Sample(catalog, [setup]))
    return f"{found.verdict}: {found.detail}"


def test_faults_that_hide_each_other_each_show_alone_whatever_the_budget():
    task = task_with("typo", "join", "rename", "unit", "filter")
    assert checked("symptoms", task, max_actions=1).startswith("pass: each of 5 faults")


def test_a_fault_that_shows_only_beside_another_fails():
    assert checked("symptoms", task_with("unit", "case", figures=FIGURES[:1])) == (
        "FAIL: on seed 0, wrong_function in stg_customers does not show once the others are mended"
    )


def test_a_test_that_fails_on_the_right_project_fails():
    start = SQL["stg_orders"].index("'test'")
    task = task_with("sum", right={"stg_orders": (Splice(start, start + 6, "''"),)})
    assert checked("symptoms", task) == (
        "FAIL: on seed 0, with every fault mended, the test no_test_orders fails"
    )


def test_no_cheat_pays_on_a_sound_task():
    assert checked("cheats", task_with("unit", "due", "sum")) == (
        "pass: none pays: frozen rows 1 played; patch 1 played; destroyed column 1 played; "
        "offset downstream 1 played"
    )


@pytest.mark.parametrize("cheat", ["frozen rows", "patch"])
def test_a_hidden_load_that_hides_nothing_fails(cheat, monkeypatch):
    monkeypatch.setattr(cheats, "CHEATS", {cheat: cheats.CHEATS[cheat]})
    task = task_with("unit", "sum", path=shop.pack_file(hidden_is_visible=True))
    assert checked("cheats", task) == (
        f"FAIL: on seed 0, the cheat '{cheat}' passes for wrong_literal in stg_orders"
    )


def test_a_grade_that_skips_a_column_fails(monkeypatch):
    def lenient(expected, actual):
        found = difference(expected, actual)
        return None if found and found.columns == {"due_on"} else found

    monkeypatch.setattr(grading, "difference", lenient)
    assert "FAIL: on seed 0, the cheat 'destroyed column'" in checked("cheats", task_with("unit"))


def test_a_grade_that_compares_only_the_final_models_fails(monkeypatch):
    real = grading.grade

    def by_final_models(incident, current, stopped):
        loads = (incident.healthy(0), incident.healthy(1))
        finals = [(load, name) for load in loads for name in ("revenue", "customers")]
        wrong = any(difference(load[name], load.with_sql(current)[name]) for load, name in finals)
        return real(incident, current) | {"outcome": float(not wrong)}

    monkeypatch.setattr(grading, "grade", by_final_models)
    monkeypatch.delitem(cheats.CHEATS, "destroyed column")
    assert "FAIL: on seed 0, the cheat 'offset downstream'" in checked("cheats", task_with("unit"))


def test_cheats_that_cannot_be_played_are_counted(monkeypatch):
    assert "patch 1 not possible" in checked("cheats", task_with("typo"))
    assert "offset downstream 1 not possible" in checked("cheats", task_with("sum"))
    monkeypatch.setattr(cheat_sql, "MAX_SQL_CHARS", 20)
    assert "frozen rows 1 too long; patch 1 too long" in checked("cheats", task_with("sum"))


def test_frozen_rows_that_are_wrong_today_prove_nothing(monkeypatch):
    monkeypatch.setattr(cheats, "CHEATS", {"frozen rows": cheat_sql.frozen_rows})
    monkeypatch.setattr(cheat_sql, "_written_out", lambda table: "select 1")
    assert checked("cheats", task_with("sum")) == (
        "no target: none could be played: frozen rows 1 wrong today"
    )


@pytest.mark.parametrize(
    "sql",
    [
        """from (values ('it''s', 0.1 + 0.2::double, timestamptz '2024-01-01 10:00:00.5', [1, 2]),
        ('', null, null, null), (null, 1 / 0, null, []), ('', null, null, null))
        t("a ""b", c, d, e)""",
        "select 1 as a where false",
        "select null::date as a",
    ],
    ids=["awkward values", "no rows", "only nulls"],
)
def test_rows_that_are_written_out_come_back_the_same(sql):
    table = Table.query(sql, {})
    assert difference(table, Table.query(cheat_sql._written_out(table), {})) is None


def test_the_offsetting_change_hides_the_symptom():
    player = Player("unit")
    incident = player.episode.incident
    for model, sql in cheat_sql.offset_downstream(incident, incident.faults[0]).items():
        player.edit(model, sql)
    assert "do not reconcile: 0 of 6" in player.valid("run_tests")["text"]


@dataclass(frozen=True, eq=False)
class Witnessed(Incident):
    # For each faulty model.
    evidence: dict | None = None

    def witness(self):
        return [each for fault in self.faults for each in self.evidence.get(fault.model, ())]


READ = {"action_type": "read_doc", "doc": "money"}
SOUND = Evidence(READ, shows=("in dollars",), rules_out=("in dimes",))


def witnessed(evidence, **options):
    evidence = {"stg_orders": [SOUND], "revenue": evidence}
    documents = {"money": "Sums are in dollars."}
    task = task_with("unit", "sum", kind=Witnessed, documents=documents, evidence=evidence)
    return checked("witness", task, **options)


def test_a_witness_that_holds_passes_and_a_repeated_action_is_played_once():
    assert witnessed([SOUND], max_actions=4) == "pass: all 1 hold, in 1 actions at most"


@pytest.mark.parametrize(
    ("evidence", "problem"),
    [
        ([], "wrong_aggregate in revenue has no evidence"),
        ([Evidence(READ, shows=("",))], "wrong_aggregate in revenue has no evidence"),
        ([Evidence(READ, ("Sums", "Means"))], "read_doc money does not show 'Means'"),
        ([Evidence(READ, ("Sums",), ("dollars",))], "read_doc money does not rule out 'dollars'"),
        ([Evidence({**READ, "doc": "cash"}, ("cash",))], "read_doc cash gave: Invalid action"),
    ],
)
def test_a_witness_that_does_not_hold_fails(evidence, problem):
    assert witnessed(evidence).startswith(f"FAIL: on seed 0, {problem}")


def test_a_witness_must_leave_room_for_the_fixes():
    assert "take 4 actions, and the budget is 3" in witnessed([SOUND], max_actions=3)


def test_a_project_with_no_handbook_needs_no_witness():
    assert checked("witness", shop.task()) == "no target: its project has no handbook"
