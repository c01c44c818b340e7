"""Compiled SQL, made fit for a pack."""

from datetime import datetime

import pytest

from pipeline_debug_env.tasks.dbt.importing import sql_text

NODES = {
    ("db", "raw", "orders"): "raw_orders",
    ("raw", "orders"): "raw_orders",
    ("db", "main", "order"): "order",
    ("db", "main", "users"): "users",
    ("__dbt__cte__users",): "users",
}


@pytest.mark.parametrize(
    ("sql", "bare"),
    [
        ('from "db"."RAW"."Orders" o', "from raw_orders o"),
        ("from db.main.order", 'from "order"'),
        ("select db.raw.orders.id from raw.orders", "select raw_orders.id from raw_orders"),
        ("select orders.id from raw.orders", "select orders.id from raw_orders as orders"),
        ("select orders.id from raw.orders orders", "select orders.id from raw_orders orders"),
        ("with users as (from db.main.users) from t", "with users as (from main.users) from t"),
        ("with users(a) as (from db.main.users)", "with users(a) as (from main.users)"),
        ("select __dbt__cte__users.id from __dbt__cte__users", "select users.id from users"),
        ("select 'db.raw.orders', t.address.zip -- db.raw.orders", None),
    ],
)
def test_tables_get_their_nodes_names(sql, bare):
    assert sql_text.with_bare_names(sql, NODES.get) == (bare or sql)


@pytest.mark.parametrize(
    ("sql", "stopped"),
    [
        ("SELECT CURRENT_DATE, today()", "SELECT DATE '2025-03-01', DATE '2025-03-01'"),
        ("select now()::date", "select timestamptz '2025-03-01 08:30:00'::date"),
        ("select 'now()', t.today, 1 as now, today", None),
    ],
)
def test_the_clock_stands_at_the_import(sql, stopped):
    assert sql_text.with_stopped_clock(sql, datetime(2025, 3, 1, 8, 30)) == (stopped or sql)


def test_blank_lines_that_jinja_left_go_and_those_in_strings_stay():
    sql = "\n\n  select 1,  \r\n \n\n  'a\n\n\n b'\n\nfrom t;\n"
    assert sql_text.tidied(sql) == "select 1,\n  'a\n\n\n b'\n\nfrom t"
