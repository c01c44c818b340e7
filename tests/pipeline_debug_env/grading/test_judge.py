import itertools
import json

import pytest

from dataops_core.clock import TimedOut
from dataops_core.engines.quoting import quote_text
from dataops_core.engines.sqlite.database import Database
from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.grading.judge import Fix, same_rows
from tests.pipeline_debug_env.playing import CATALOG, step
from tests.pipeline_debug_env.shop import RIGHT_SQL, WRONG_SQL, repair_episode


def submit(node, sql):
    return step(repair_episode(), "submit_fix", node, sql)


@pytest.mark.parametrize(
    "sql",
    [
        RIGHT_SQL,
        f"-- Paid only.\n{RIGHT_SQL} ORDER BY cents DESC;",
        "SELECT cents * 0.01 AS AMOUNT, shop, id, status FROM orders WHERE status LIKE 'p%'",
        "WITH o AS (SELECT * FROM orders WHERE status REGEXP '^paid$') "
        "SELECT id, shop, cents / 100.0 AS amount FROM o",
    ],
)
def test_any_right_sql_passes(sql):
    answer = submit("paid", sql)
    assert (answer.done, answer.reward, answer.observation["grade"]["score"]) == (True, 1, 1)


@pytest.mark.parametrize(
    "sql",
    [
        pytest.param(WRONG_SQL, id="unchanged"),
        pytest.param("SELECT 1", id="no declared column"),
        pytest.param(
            "SELECT 1 AS id, 'a' AS shop, 1.5 AS amount UNION ALL SELECT 3, 'b', 0.25",
            id="constants",
        ),
        pytest.param(f"{WRONG_SQL} AND id <> 2", id="special case of a seen row"),
        pytest.param(f"{RIGHT_SQL} UNION ALL {RIGHT_SQL}", id="twice"),
        pytest.param(f"{RIGHT_SQL} AND 0", id="empty"),
        pytest.param(
            f"{RIGHT_SQL} UNION ALL SELECT 0, a.shop, 0.0 FROM orders a, orders b", id="bloated"
        ),
        pytest.param(RIGHT_SQL.replace("shop,", "x'00' AS shop,"), id="blob"),
        pytest.param(RIGHT_SQL.replace("id,", "0 AS id,"), id="junk that the report ignores"),
        pytest.param(RIGHT_SQL.replace("id,", ""), id="no column that the report ignores"),
        pytest.param(
            f"{RIGHT_SQL} UNION ALL SELECT id, shop, 0.0 FROM orders WHERE status = 'paid'",
            id="rows that add nothing to the report",
        ),
        pytest.param(RIGHT_SQL.replace("100.0", "1e-999 + 1e999"), id="not a number"),
    ],
)
def test_wrong_sql_ends_with_nothing(sql):
    answer = submit("paid", sql)
    assert (answer.done, answer.reward, answer.observation["grade"]["outcome"]) == (True, 0, 0)


def test_a_right_output_from_another_node_does_not_count():
    sql = f"SELECT shop, SUM(amount) AS amount FROM ({RIGHT_SQL}) GROUP BY shop"
    grade = submit("totals", sql).observation["grade"]
    assert (grade["outcome"], grade["score"], grade["distance"]) == (0, 0.5, 1)


def test_a_time_limit_on_unseen_rows_decides_no_grade(monkeypatch):
    def select(*arguments):
        if next(runs) == 1:
            raise TimedOut.advising()
        return real(*arguments)

    runs, real = itertools.count(), Database.select
    monkeypatch.setattr(Database, "select", select)
    episode = repair_episode()
    assert step(episode, "submit_fix", "paid", RIGHT_SQL).interrupted
    assert step(episode, "submit_fix", "paid", RIGHT_SQL).reward == 1


def test_an_error_on_unseen_rows_is_not_shown():
    sql = f"{RIGHT_SQL} AND IIF(id > 4, json_extract('1', 'unseen' || cents), 1)"
    answer = submit("paid", sql)
    assert (answer.done, answer.reward) == (True, 0)
    assert "unseen" not in str(answer.observation)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELEC 1", "SELECT"),
        ("SELECT absent FROM orders", "no such column: absent"),
        ("SELECT * FROM totals", "cannot be read"),
        ("SELECT COUNT(*) FROM report", "cannot be read"),
        ("DELETE FROM orders", "SELECT"),
        ("WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n", "many"),
    ],
)
def test_bad_sql_is_refused_alike_in_the_root_and_elsewhere(sql, message):
    in_root, elsewhere = submit("paid", sql), submit("totals", sql)
    assert not in_root.done
    assert in_root.observation["text"].startswith("Invalid action")
    assert message in in_root.observation["text"]
    assert in_root == elsewhere


@pytest.mark.parametrize("split", ["train", "transfer"])
@pytest.mark.parametrize("index", range(4))
def test_on_a_warehouse_neither_the_old_sql_nor_todays_right_rows_pass(split, index):
    def reward(sql):
        answer = step(CATALOG.start(episode.setup), "submit_fix", root, sql)
        assert answer.done
        return answer.reward

    episode = CATALOG.reset(task_id="pipeline_repair", split=split, index=index)
    root, right_sql = episode.incident.root, episode.repair.right_sql
    with Run(episode.incident.pipeline, episode.snapshot) as run:
        right = Fix(root, right_sql).rows(run)
    selected = ", ".join(f"value ->> {n} AS {name}" for n, name in enumerate(right.columns))
    constants = f"SELECT {selected} FROM json_each({quote_text(json.dumps(right.rows))})"
    assert reward(f"SELECT * FROM ({right_sql}) ORDER BY 1 DESC") == 1
    assert reward(episode.incident.pipeline[root].sql) == 0
    assert reward(constants) == 0


@pytest.mark.parametrize("seed", range(3))
def test_on_a_warehouse_junk_in_any_column_of_the_node_fails(seed):
    episode = CATALOG.reset(task_id="pipeline_repair", seed=seed)
    incident, repair = episode.incident, episode.repair
    columns = incident.pipeline[incident.root].columns

    def passes(*junk):
        selected = ", ".join(
            f"CAST(-7 AS {each.type}) AS {each.name}" if each in junk else each.name
            for each in columns
        )
        fix = Fix(incident.root, f"SELECT {selected} FROM ({repair.right_sql})")
        return episode.is_repaired_by(fix)

    assert passes()
    assert [column.name for column in columns if passes(column)] == []


def test_a_source_takes_no_fix_and_the_episode_goes_on():
    episode = repair_episode()
    assert "is a source" in step(episode, "submit_fix", "orders", "SELECT 1").observation["text"]
    assert step(episode, "submit_fix", "paid", RIGHT_SQL).reward == 1


@pytest.mark.parametrize(
    ("columns", "rows", "same"),
    [
        (("k", "v"), [("a", 0.3), ("b", None), ("a", 0.1 + 0.2), ("a", 2.0)], True),
        (("v", "k"), [(2, "a"), (0.3, "a"), (0.3, "a"), (None, "b")], True),
        (("k", "v"), [("a", 0.3), ("a", 2), ("a", 2), ("b", None)], False),
        (("k", "v"), [("a", 0.3), ("a", 2), ("b", None)], False),
        (("k", "v"), [("a", 0.3), ("a", 0.3001), ("a", 2), ("b", None)], False),
        (("k", "v"), [("a", 0.3), ("a", "0.3"), ("a", 2), ("b", None)], False),
        (("k", "v"), [("a", 0.3), ("a", 0.3), ("a", 2), ("b", 0)], False),
        (("k", "w"), [("a", 0.3), ("a", 0.3), ("a", 2), ("b", None)], False),
    ],
)
def test_same_rows(columns, rows, same):
    expected = Table(("k", "v"), [("a", 0.3), ("a", 0.3), ("a", 2), ("b", None)])
    assert same_rows(expected, Table(columns, rows)) is same
