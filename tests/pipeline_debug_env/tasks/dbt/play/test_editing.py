"""`edit_model`."""

import json

import pytest

from dataops_core.engines.duckdb import engine
from dataops_core.errors import InvalidAction
from pipeline_debug_env.tasks.dbt.pack.contents import Splice
from pipeline_debug_env.tasks.dbt.play import limits
from pipeline_debug_env.tasks.dbt.play.editing import edited_sql
from tests.support.dbt_shop import SQL, Player, mutation

ENDLESS = "(with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n)"


def test_an_edit_rebuilds_what_follows_and_shows_the_figures():
    player = Player("unit")
    seen = player.valid("edit_model", node="stg_orders", old="/ 10", new="/ 100")
    assert seen["last_action_result"] == "Saved stg_orders. Rows: 6."
    assert "Audited figures that do not reconcile: 0 of 6." in seen["text"]
    assert (seen["current_node"], seen["sql"]) == ("stg_orders", SQL["stg_orders"])
    assert player.rows("select max(largest) from revenue") == [[61.6]]


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ({"sql": "```sql\nselect 1\n```"}, "select 1"),
        ({"sql": "select 1", "old": "", "new": ""}, "select 1"),
        ({"sql": "", "old": "a,", "new": "c,"}, "select c,\n\t  b\nfrom t"),
        ({"old": "\nfrom t", "new": ""}, "select a,\n\t  b"),
        ({"old": " a, b from\n", "new": " c from "}, "select c from t"),
        ({"old": "b  from   t", "new": r"\1"}, "select a,\n\t  \\1"),
    ],
)
def test_ways_to_give_an_edit(arguments, result):
    assert edited_sql("select a,\n\t  b\nfrom t", arguments) == result


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Give either"),
        ({"old": "a"}, "Give either"),
        ({"new": "a"}, "Give either"),
        ({"old": " ", "new": "a"}, "Give either"),
        ({"sql": "select 1", "old": "a", "new": "b"}, "Give either"),
        ({"old": "z", "new": "b"}, "0 times .* Copy it"),
        ({"old": ".", "new": "b"}, "0 times"),
        ({"old": "a", "new": "b"}, "2 times .* more of the text"),
        ({"old": "a +  1", "new": "b"}, "2 times"),
    ],
)
def test_an_unclear_edit_is_refused(arguments, cause):
    with pytest.raises(InvalidAction, match=cause):
        edited_sql("select a + 1, a\n+ 1 from t", arguments)


@pytest.mark.parametrize(
    ("node", "sql", "cause"),
    [
        ("raw_orders", "select 1", "is a source"),
        ("any_order", "select 1", "cannot be edited, since it depends on the order of rows"),
        ("orders", "from orders", "orders cannot read orders"),
        ("stg_orders", "from revenue", "stg_orders cannot read revenue"),
        ("orders", "from stg_order", "The closest names: stg_orders"),
        ("orders", "select missing from stg_orders", "The model was not changed."),
        ("orders", "select status::int from stg_orders", "Conversion Error"),
        ("orders", "from {{ ref('stg_orders') }}", "Syntax error"),
        ("orders", "delete from stg_orders", "one SELECT"),
        pytest.param("orders", "select 1" + " " * 200_000 + "+ 1", "the limit is", id="long"),
    ],
)
def test_an_edit_that_the_project_cannot_take_changes_nothing(node, sql, cause):
    assert cause in Player("unit").refused("edit_model", node=node, sql=sql)


def test_a_cycle_through_an_earlier_edit_is_refused():
    player = Player("unit")
    player.edit("customers", "from revenue")
    assert "cannot read customers" in player.refused(
        "edit_model", node="orders", sql="from customers"
    )


def test_an_edge_cannot_be_turned_round():
    """Or a faulty model could be a copy of its child, which the grade gives its right rows."""
    player = Player("join")
    player.edit("revenue", "select 1 as revenue")
    assert "cannot read revenue" in player.refused("edit_model", node="orders", sql="from revenue")


def test_a_cycle_through_an_edge_that_a_fault_removed_is_refused():
    lost = mutation("lost_join", "customers", SQL["customers"], "from stg_customers")
    apart = {"revenue": (Splice(0, len(SQL["revenue"]), "from raw_notes"),)}
    player = Player(lost, right=apart)
    player.edit("stg_orders", f"{SQL['stg_orders']} and exists (from revenue)")
    message = player.refused("edit_model", node="revenue", sql="from customers")
    assert "revenue cannot read customers" in message


def test_a_model_that_fails_already_takes_an_edit_that_fails_too():
    seen = Player("typo").valid("edit_model", node="orders", old="due_date", new="due_day")
    assert seen["last_action_result"] == "Saved orders. It does not build."
    assert "due_day" in seen["text"]


def test_an_edit_that_breaks_a_child_is_saved_and_says_so():
    seen = Player("unit").valid("edit_model", node="orders", old="amount,", new="")
    assert "Model revenue failed to build" in seen["text"]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MODEL_ROWS", 30)
    sql = "select a.* from stg_orders a, stg_orders b"
    assert "over 30 rows" in Player("unit").refused("edit_model", node="orders", sql=sql)


def test_a_runaway_model_is_refused_and_play_goes_on(monkeypatch):
    player = Player("sum")
    with monkeypatch.context() as patched:
        patched.setattr(limits, "STATEMENT_SECONDS", 0.1)
        assert "took too long" in player.refused("edit_model", node="revenue", sql=ENDLESS)
    player.edit("revenue")
    assert player.grade()["outcome"] == 1


def test_an_edit_that_makes_a_child_run_away_is_refused(monkeypatch):
    player = Player("unit")
    counting = "select 1 union all select i + 1 from n where i < (select max(amount) from orders)"
    player.edit("revenue", f"with recursive n(i) as ({counting}) select max(i) from n")
    monkeypatch.setattr(limits, "REBUILD_SECONDS", 0.1)
    message = player.refused("edit_model", node="stg_orders", old="/ 10", new="* 1e15")
    assert "took too long" in message


def test_the_limit_on_an_edit_does_not_pay_for_its_inputs(monkeypatch):
    player = Player("unit")
    player.valid("run_tests")
    engine().close()
    call, limited = engine()._call, []

    def noted(hidden, method, *arguments):
        if method in ("create", "load") and engine()._seconds_left is not None:
            limited.append(arguments[1])
        return call(hidden, method, *arguments)

    monkeypatch.setattr(engine(), "_call", noted)
    sql = f"{SQL['orders']} -- for this test alone"
    player.edit("orders", sql)
    assert limited == [sql, SQL["revenue"]]


def test_a_figure_stays_short_and_plain_json():
    player = Player("unit")
    seen = player.edit("revenue", "select 1 / 0 as revenue, repeat('x', 100000) as largest")
    json.dumps(seen, allow_nan=False)
    assert [each["actual"] for each in seen["figures"][:2]] == ["Inf", "x" * 200]
