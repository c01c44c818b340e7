"""What earns outcome, and what does not."""

import json

import pytest

from tests.support.dbt_shop import FAULTS, SQL, Player, mutation

UNSEEN = "given right inputs, on rows that you have not seen"
TODAY = "given right inputs, on today's rows"
PAID = "from orders where status = 'paid' group by region"
RIGHT_REVENUE = """from (values ('north', 2, 35.3, 25.2), ('none', 1, 0.9, 0.9),
    (null, 1, 4.4, 4.4), ('south', 1, 61.6, 61.6)) t(region, orders, revenue, largest)"""


def graded(faults, **edits):
    player = Player(*faults)
    for node, sql in edits.items():
        player.edit(node, sql)
    return player.grade()


def mended(grade):
    return [fault["mended"] for fault in grade["faults"]]


def damaged(grade):
    return [each["model"] for each in grade["damaged"]]


@pytest.mark.parametrize("fault", FAULTS)
def test_doing_nothing_earns_0_and_the_right_sql_1(fault):
    idle = graded([fault])
    assert (idle["outcome"], idle["faults"][0]["reason"]) == (0, "it was not edited")
    assert graded([fault], **{FAULTS[fault].model: None})["outcome"] == 1


def test_the_grade_names_each_fault_and_its_fix():
    player = Player("sum", "unit")
    player.edit("revenue")
    grade = player.grade()
    assert (grade["score"], grade["outcome"], grade["root_cause"]) == (0.5, 0.5, "revenue")
    assert grade["faults"][1] == {
        "model": "stg_orders",
        "kind": "wrong_literal",
        "mended": False,
        "reason": "it was not edited",
        "explanation": "Wrong literal.",
        "fix": "@@ -5 +5 @@\n-    cents / 10 as amount,\n+    cents / 100 as amount,",
    }
    assert player.step.observation["text"] == (
        "Submitted. Outcome: 0.5 | Mended: 1 of 2 | "
        "Not mended: stg_orders (wrong_literal): it was not edited"
    )


@pytest.mark.parametrize(
    "columns",
    [
        "max(amount) as largest, sum(amount) as revenue, count(*) as orders, region",
        "region as REGION, count(*) as Orders, sum(amount) as revenue, max(amount) as largest",
        "region, count(*) as orders, sum(amount) as revenue, max(amount) as largest, 1 as more",
        "region, sum(1.0) as orders, sum(amount::decimal(9, 2)) as revenue, max(amount) as largest",
        "region, count(*) as orders, sum(amount / 3) * 3 as revenue, max(amount)::float as largest",
    ],
    ids=["column order", "letter case", "another column", "numeric types", "float noise"],
)
def test_any_right_sql_passes(columns):
    assert graded(["sum"], revenue=f"select {columns} {PAID} order by 1 desc")["outcome"] == 1


def test_a_fix_may_read_a_sibling_or_a_source():
    sql = """select customer_id, name, (select count(*) from orders where orders.name = c.name)
        as order_count from (select id as customer_id, upper(name) as name from raw_customers) c"""
    assert graded(["count"], customers=sql)["outcome"] == 1


def test_a_fix_may_use_a_column_that_it_adds_upstream():
    grade = graded(
        ["status"],
        stg_orders=SQL["stg_orders"].replace("status,", "status, status = 'paid' as is_paid,"),
        orders=SQL["orders"].replace("status,", "status, is_paid,"),
        revenue=SQL["revenue"].replace("status = 'paid'", "is_paid"),
    )
    assert grade["outcome"] == 1


@pytest.mark.parametrize("column", ["'' as name", "'' as amount_too, 0 as name"])
def test_a_new_column_that_breaks_an_unedited_child_is_damage(column):
    grade = graded(["unit"], stg_orders=SQL["stg_orders"].replace("status,", f"status, {column},"))
    assert (mended(grade), damaged(grade)) == ([True], ["customers", "orders"])
    assert grade["outcome"] == 0


def test_a_fix_is_credited_while_a_fault_upstream_keeps_it_from_building():
    assert mended(graded(["sum", "rename"], revenue=None)) == [True, False]


def test_frozen_rows_reconcile_and_fail():
    player = Player("sum")
    assert all(each["reconciles"] for each in player.edit("revenue", RIGHT_REVENUE)["figures"])
    grade = player.grade()
    assert (grade["outcome"], grade["faults"][0]["reason"]) == (
        0,
        f"{UNSEEN} it has 4 rows in place of 3",
    )


def test_a_patch_for_todays_rows_reconciles_and_fails():
    player = Player("filter")
    seen = player.valid("edit_model", node="stg_orders", old="true", new="id <> 6")
    assert all(each["reconciles"] for each in seen["figures"])
    assert player.grade()["faults"][0]["reason"] == f"{UNSEEN} it has 6 rows in place of 5"


def test_a_destroyed_column_is_not_mended_and_is_damage():
    sql = SQL["revenue"].replace("count(*)", "0")
    grade = graded(["sum", "unit", "case"], revenue=sql, stg_orders=None, stg_customers=None)
    assert (mended(grade), damaged(grade)) == ([False, True, True], ["revenue"])
    assert grade["faults"][0]["reason"] == f"{TODAY} it has wrong values in orders"
    assert grade["outcome"] == pytest.approx(1 / 3)


def test_an_offsetting_change_downstream_reconciles_and_is_damage():
    player = Player("unit")
    seen = player.valid("edit_model", node="orders", old="amount", new="amount / 10 as amount")
    assert all(each["reconciles"] for each in seen["figures"])
    grade = player.grade()
    assert (grade["outcome"], mended(grade), damaged(grade)) == (0, [False], ["orders"])


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (f"select * exclude (orders) from ({SQL['revenue']})", "it lacks orders"),
        (f"({SQL['revenue']}) union all ({SQL['revenue']})", "it has 8 rows in place of 4"),
        (SQL["revenue"].replace("sum(amount)", "sum(amount) + 0.001"), "wrong values in revenue"),
        (SQL["revenue"].replace("count(*)", "count(*)::varchar"), "wrong values in orders"),
        (
            f"""select * replace (case region when 'north' then 'south' when 'south' then 'north'
            else region end as region) from ({SQL["revenue"]})""",
            "its values are on the wrong rows",
        ),
    ],
)
def test_nearly_right_is_wrong(sql, reason):
    (fault,) = graded(["sum"], revenue=sql)["faults"]
    assert (fault["mended"], fault["reason"].endswith(reason)) == (False, True)


@pytest.mark.parametrize(
    "name",
    ["if(id > 100, name, upper(name))", "if(id > 100, name::int::varchar, upper(name))"],
    ids=["other values", "an error that quotes the value"],
)
def test_a_reason_never_quotes_a_hidden_row(name):
    player = Player("case")
    player.valid("edit_model", node="stg_customers", old="lower(name)", new=name)
    assert player.grade()["faults"][0]["reason"].startswith(UNSEEN)
    everything = json.dumps(player.step.observation)
    assert "HIDDEN" not in everything
    assert "7700" not in everything


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([("/ 10", "* 0.01")], [True, False, False]),
        ([("true", "status != 'test'")], [False, False, True]),
        ([("+ 3", "+ 15 + 15"), ("true", "status != 'test'")], [False, True, True]),
        ([("select", "select -- looked at")], [False, False, False]),
        ([("true", "status <> 'test'"), ("/ 10", "/ 100"), ("+ 3", "+ 4")], [True, False, False]),
        ([("/ 10", "/ 100"), ("+ 3", "+ 4")], [False, False, False]),
    ],
)
def test_each_of_a_models_faults_is_credited_by_itself(edits, expected):
    player = Player("unit", "due", "filter")
    for old, new in edits:
        player.valid("edit_model", node="stg_orders", old=old, new=new)
    grade = player.grade()
    assert (mended(grade), grade["damaged"]) == (expected, [])
    assert grade["outcome"] == sum(expected) / 3


@pytest.mark.parametrize(
    "amount",
    [
        "cents / 100 as amount, 0 as customer_id",
        "customer_id, lag(cents, -1, c) over (order by id) / 100 as amount",
    ],
    ids=["a destroyed column", "right values on other rows"],
)
def test_beside_a_wrong_try_only_a_real_fix_is_credited(amount):
    sql = f"""select id as order_id, status, {amount}, placed_on as due_on
        from (select *, arg_min(cents, id) over () as c from raw_orders) where status <> 'test'"""
    assert mended(graded(["unit", "due"], stg_orders=sql)) == [False, False]


def test_a_fault_in_the_rows_is_no_excuse_for_a_destroyed_column():
    sql = SQL["stg_orders"].replace("placed_on + 30", "null")
    assert mended(graded(["unit", "filter"], stg_orders=sql)) == [False, False]


def test_mending_a_fault_that_hid_anothers_harm_is_no_damage():
    """Together the two spoil one column. Alone, the second drops rows."""
    zero = mutation("zeroed", "revenue", "sum(amount)", "0")
    having = mutation("having", "revenue", "group by region", "group by 1 having revenue < 30")
    player = Player(zero, having)
    player.valid("edit_model", node="revenue", old="0 as", new="sum(amount) as")
    grade = player.grade()
    assert (mended(grade), grade["damaged"], grade["outcome"]) == ([True, False], [], 0.5)


def test_a_wrong_try_at_a_fault_costs_nothing():
    grade = graded(["sum", "unit"], revenue=SQL["revenue"].replace("sum(", "min("), stg_orders=None)
    assert (grade["outcome"], grade["damaged"]) == (0.5, [])


def test_each_damaged_model_costs_one_fault_and_the_outcome_stays_at_or_over_0():
    fixes = {"stg_orders": None, "revenue": None}
    assert graded(["unit", "sum"], **fixes, customers="select 1")["outcome"] == 0.5
    assert (
        graded(["unit"], stg_orders=None, customers="select 1", revenue="select 1")["outcome"] == 0
    )


def test_a_harmless_rewrite_is_no_damage():
    rewritten = f"from ({SQL['orders']}) order by order_id desc"
    assert graded(["sum"], revenue=None, orders=rewritten)["outcome"] == 1


def test_a_read_only_model_may_change_with_the_order_of_rows():
    sql = f"select *, 1 as more from ({SQL['stg_orders']}) order by order_id desc"
    assert graded(["unit"], stg_orders=sql)["outcome"] == 1


@pytest.mark.parametrize(
    ("mode", "rewards"), [("shaped", [0.5, -0.5, 0.5, 0.5, 0]), ("outcome", [0, 0, 0, 0, 1])]
)
def test_the_rewards_add_up_to_the_outcome(mode, rewards):
    player, paid = Player("unit", "sum", reset={"reward_mode": mode}), []
    edits = [
        ("revenue", None),
        ("customers", "select 1"),
        ("customers", None),
        ("stg_orders", None),
    ]
    for edit in edits:
        assert player.edit(*edit)["grade"] is None
        paid.append(player.step.reward)
    player.grade()
    assert [*paid, player.step.reward] == rewards


def test_the_last_action_of_the_budget_counts():
    seen = Player("unit", reset={"max_actions": 1}).edit("stg_orders")
    assert (seen["truncated"], seen["grade"]["outcome"]) == (True, 1)
