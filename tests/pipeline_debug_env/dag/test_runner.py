from dataclasses import replace

import pytest

from pipeline_debug_env.dag.pipeline import DataTest, Table
from pipeline_debug_env.dag.runner import Run
from tests.pipeline_debug_env.shop import COLUMNS, PIPELINE, RIGHT_SQL, SEEN


@pytest.fixture
def run():
    with Run(PIPELINE, SEEN) as opened:
        yield opened


def with_sql(name, sql):
    return [replace(PIPELINE[name], sql=sql)]


def test_rows_flow_to_the_output(run):
    assert run.table("report") == Table(("shop", "amount"), [("a", 2.2), ("b", 0.25)])


def test_a_crash_skips_what_is_behind_it_until_it_is_mended(run):
    run.apply(with_sql("paid", "SELECT absent FROM orders"))
    assert run.errors == {"paid": "no such column: absent"}
    assert run.skipped == ["totals", "report"]
    assert run.failures(DataTest("any", "SELECT * FROM report")) is None
    run.apply(with_sql("paid", RIGHT_SQL))
    assert (run.errors, run.skipped) == ({}, [])
    assert run.table("report").rows == [("a", 1.5), ("b", 0.25)]


@pytest.mark.parametrize(
    ("sql", "error"),
    [
        ("SELECT 'a' AS shop, 'lots' AS amount", "cannot store TEXT value in REAL column"),
        ("SELECT 'a' AS shop, NULL AS amount", "NOT NULL constraint failed: report.amount"),
        ("SELECT 'a' AS shop, 1 AS total", "no such column: amount"),
    ],
)
def test_an_enforced_node_crashes_on_its_parents_fault(run, sql, error):
    run.apply(with_sql("totals", sql))
    assert error in run.errors["report"]
    assert not run.query("SELECT 1 FROM sqlite_master WHERE name = 'report'")


def test_a_variant_is_undone(run):
    before = run.table("report")
    with run.variant(sources={"orders": Table(("other",), [(1,)])}):
        assert not run.built("report")
    assert run.built("report")
    assert run.table("report") == before


def test_a_source_keeps_the_types_that_it_was_sent(run):
    run.apply(sources={"orders": Table(COLUMNS, [("007", "a", "paid", "150")])})
    assert run.table("orders").rows == [("007", "a", "paid", "150")]


def test_a_snapshot_reopens_with_its_crashes(run):
    run.apply(with_sql("totals", "SELECT absent"))
    with Run(run.pipeline, run.snapshot()) as again:
        assert (again.errors, again.skipped) == (run.errors, ["report"])
        assert again.row_count("paid") == 3
