"""The brief, and the actions that change nothing."""

import json
import pickle

import pytest

from dataops_core.engines.duckdb import engine
from dataops_env.catalog import build_catalog
from pipeline_debug_env.tasks.dbt.incident import Commit
from pipeline_debug_env.tasks.dbt.play import limits, text
from tests.support import dbt_shop as shop
from tests.support.dbt_shop import SQL, Player

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"


def test_the_brief_has_the_figures_the_actions_and_the_graph():
    opening = Player("unit").opening
    assert "revenue | total revenue | 102.2 | 1022 | NO" in opening["text"]
    assert "orders | rows | 6 | 6 | yes" in opening["text"]
    assert "- edit_model(node, sql?, old?, new?)" in opening["text"]
    assert "orders <- stg_customers, stg_orders" in opening["text"]
    assert opening["graph"]["revenue"] == ["orders"]
    assert [each["reconciles"] for each in opening["figures"]] == [False, False, *[True] * 4]


def test_the_brief_names_a_source_that_no_model_reads():
    assert "raw_notes <- (source)" in Player("unit").opening["text"]


def test_a_long_graph_spells_each_name_once(monkeypatch):
    monkeypatch.setattr(text, "_LONGEST_GRAPH", 10)
    assert "\n7 revenue<-3\n" in Player("unit").opening["text"]


def test_a_model_shows_its_present_sql_docs_rows_and_tests():
    seen = Player("filter").valid("inspect_node", node=" STG_Orders ")
    assert seen["sql"] == SQL["stg_orders"].replace("status <> 'test'", "true")
    assert (seen["current_node"], seen["node_type"]) == ("stg_orders", "processor")
    assert (seen["parents"], seen["row_count"]) == (["raw_orders"], 7)
    assert seen["children"] == ["any_order", "customers", "orders"]
    assert seen["sample"]["rows"][0] == [1, 1, "paid", 10.1, "2024-02-04"]
    assert "- amount DOUBLE: In Dollars." in seen["text"]
    assert "Test no_test_orders: failed, rows: 1" in seen["text"]


def test_a_source_has_no_sql():
    seen = Player("unit").valid("inspect_node", node="raw_customers")
    assert (seen["node_type"], seen["sql"], seen["row_count"]) == ("data_source", None, 4)


def test_a_model_that_did_not_build_names_the_one_that_failed():
    player = Player("rename")
    seen = player.valid("inspect_node", node="revenue")
    assert seen["build_error"].startswith("orders failed: Binder Error")
    assert (seen["row_count"], seen["sample"], seen["tests"][0]["failures"]) == (None, None, None)
    parent = player.valid("inspect_node", node="stg_customers")["text"]
    assert "Documented, but not among its columns: region." in parent
    assert "revenue is not built, since orders failed" in player.refused(
        "run_query", sql="from revenue"
    )


@pytest.mark.parametrize("action", ["inspect_node", "run_tests", "view_history", "edit_model"])
def test_an_unknown_node_gets_the_closest_names(action):
    assert "The closest names: revenue," in Player("unit").refused(action, node="revenu")


def test_a_search_finds_sql_docs_and_documents_in_any_case():
    player = Player("unit", documents={"money": "# Money\nAll sums are in dollars."})
    assert player.valid("search_code", text="DOLLARS")["text"].split("\n") == [
        "Lines: 2.",
        "money:2: All sums are in dollars.",
        "stg_orders (docs):2: amount: In Dollars.",
    ]
    assert "stg_orders:5: cents / 10 as" in player.valid("search_code", text="cents /")["text"]
    assert player.valid("search_code", text=".*")["text"] == "Lines: 0."


def test_a_search_says_when_it_is_cut(monkeypatch):
    monkeypatch.setattr(text, "MOST_MATCHES", 2)
    lines = Player("unit").valid("search_code", text="select")["text"].split("\n")
    assert (lines[0], len(lines)) == ("Lines: 6. Here are the first 2.", 3)


@pytest.mark.parametrize("wanted", ["", "  ", "a\nb"])
def test_a_search_needs_one_line(wanted):
    assert "one line" in Player("unit").refused("search_code", text=wanted)


@pytest.mark.parametrize(
    "form", ["{}", "{};", "```sql\n{}\n```", "```\n{}\n```", " ```DuckDB\n{};\n```\n", "{} -- end"]
)
def test_a_query_reads_the_broken_rows_with_or_without_a_fence(form):
    assert Player("unit").rows(form.format("select max(amount) from Orders")) == [[616]]


def test_a_long_result_is_cut():
    seen = Player("unit").valid("run_query", sql="from range(1000000)")
    assert seen["last_action_result"] == "Rows: more than 200."
    assert (len(seen["query_result"]["rows"]), seen["query_result"]["cut"]) == (200, True)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("from order_s", "The closest names: orders"),
        ("select nothing_here from orders", "Binder Error"),
        ("selec 1", "Syntax error"),
        ("", "one SELECT"),
        ("drop table orders", "one SELECT"),
        ("select 1; select 2", "one SELECT"),
        ("select now()", "now"),
    ],
)
def test_a_wrong_query_is_told_why(sql, cause):
    assert cause in Player("unit").refused("run_query", sql=sql)


def test_a_runaway_query_is_invalid_and_play_goes_on(monkeypatch):
    player = Player("unit")
    with monkeypatch.context() as patched:
        patched.setattr(limits, "STATEMENT_SECONDS", 0.1)
        assert "took too long" in player.refused("run_query", sql=ENDLESS)
    assert player.rows("select count(*) from orders") == [[6]]


def test_run_tests_gives_builds_tests_and_figures():
    seen = Player("filter", "typo").valid("run_tests")
    assert seen["last_action_result"] == "Tests: 0 passed, 1 failed, 1 did not run."
    assert "Model orders failed to build: Binder Error" in seen["text"]
    assert "Model revenue" not in seen["text"]
    assert "Test no_test_orders on stg_orders failed, rows: 1" in seen["text"]
    assert "revenue | total revenue | 102.2 | not available | NO" in seen["text"]
    assert [each["failures"] for each in seen["tests"]] == [1, None]


def test_a_nodes_failed_test_shows_its_sql():
    player = Player("filter")
    assert player.valid("run_tests", node="stg_orders")["text"].split("\n")[1:] == [
        "Test no_test_orders: failed, rows: 1",
        "    select count(*)",
        "    from stg_orders where status = 'test'",
    ]
    assert "select" not in player.valid("run_tests", node="revenue")["text"]


def test_a_test_that_cannot_run_on_a_built_model_is_named():
    player = Player("unit")
    player.edit("revenue", "select 1 as revenue")
    assert "not_null_revenue_largest on revenue did not run" in player.valid("run_tests")["text"]


def test_documents_and_history():
    history = (Commit(1, "orders", "Tidy", "-a\n+b"), Commit(4, "revenue", "Rename", "-c\n+d"))
    player = Player("unit", documents={"money": "# Money matters\nDollars."}, history=history)
    assert "Documents: money (Money matters)." in player.opening["text"]
    assert player.valid("read_doc", doc="Money.md")["text"].endswith("matters\nDollars.")
    assert "The closest names: money." in player.refused("read_doc", doc="cash")
    assert len(player.valid("view_history")["history"]["commits"]) == 2
    one = player.valid("view_history", node="revenue")["text"]
    assert one == "Recent commits, newest first: 1.\n4 days ago, revenue: Rename\n-c\n+d"


def test_an_imported_project_has_neither():
    episode = build_catalog([shop.task()]).reset(task_id=shop.TASK_ID, seed=0)
    assert "read_doc" not in episode.opening().observation["text"]
    assert episode.step({"action_type": "view_history"}).was_invalid


def test_nothing_shows_the_right_code_the_right_rows_or_hidden_rows():
    player = Player("due", "case")
    seen = [player.opening, player.valid("run_tests"), player.valid("search_code", text="e")]
    for node in player.opening["graph"]:
        seen += [player.valid(each, node=node) for each in ("inspect_node", "run_tests")]
        seen.append(player.valid("run_query", sql=f"from {node}"))
    everything = json.dumps([*seen, player.episode.state()])
    assert all(each in everything for each in ("placed_on + 3 ", "lower(name)", "ravi"))
    # The audited figures give the first name and the latest date, and no others.
    secrets = ("+ 30", "upper", "RAVI", "2024-02-08", "HIDDEN", "7700", "wrong_")
    assert [each for each in secrets if each in everything] == []


def test_no_query_reaches_the_right_tables_or_lists_what_was_built():
    player = Player("unit")
    key = player.episode.incident.healthy()["revenue"].key
    for source in (
        f"store.{key}",
        key,
        f"query_table('store.{key}')",
        "duckdb_tables()",
        "duckdb_views",
        "information_schema.tables",
        "(show all tables)",
    ):
        player.refused("run_query", sql=f"from {source}")
        player.refused("edit_model", node="revenue", sql=f"from {source}")


def test_a_model_that_no_fault_reaches_looks_the_same_whatever_is_broken():
    first, second = (Player(each).valid("inspect_node", node="orders") for each in ("sum", "count"))
    assert first["text"] == second["text"]


def test_a_pickled_episode_holds_no_rows_and_goes_on_with_a_new_engine():
    player = Player("unit", "join")
    player.edit("stg_orders")
    stored = pickle.dumps(player.episode)
    assert b"PAR1" not in stored  # Parquet's mark
    rest = [{"action_type": "run_query", "sql": "from revenue"}, *player.episode.solution()]
    live = [player.episode.step(action) for action in rest]
    engine().close()
    assert list(map(pickle.loads(stored).step, rest)) == live
    assert live[-1].reward == 1


def test_episodes_do_not_see_each_others_edits():
    first, second = Player("unit"), Player("unit")
    first.edit("stg_orders")
    query = "select max(amount) from orders"
    assert (first.rows(query), second.rows(query)) == ([[61.6]], [[616]])
