import pickle

import pytest

from pipeline_debug_env.play.text import MAX_BRIEF_CHARS
from tests.pipeline_debug_env.playing import CATALOG, step
from tests.pipeline_debug_env.shop import RIGHT_SQL, repair_episode


def query(sql):
    return step(repair_episode(), "run_query", sql=sql).observation


def test_a_query_reads_todays_run():
    seen = query("SELECT shop, amount FROM report ORDER BY shop")
    assert seen["query_result"]["rows"] == [["a", 2.2], ["b", 0.25]]
    assert "a | 2.2" in seen["text"]


def test_a_long_result_is_cut_and_says_so():
    seen = query("SELECT 1 FROM orders a, orders b, orders c, orders d")
    assert seen["query_result"]["cut"]
    assert "Cut" in seen["text"]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM orders",
        "SELECT 1; DROP TABLE orders",
        "SELECT absent FROM orders",
        # Each of these would show which tables were rebuilt with the fault, or their old pages.
        "SELECT name FROM sqlite_master",
        "SELECT name FROM main.sqlite_schema",
        "SELECT * FROM pragma_table_list",
        "SELECT * FROM dbstat",
        "SELECT * FROM sqlite_dbpage",
        "SELECT * FROM bytecode('SELECT * FROM paid')",
    ],
)
def test_a_refused_query_changes_nothing(sql):
    episode = repair_episode()
    seen = step(episode, "run_query", sql=sql).observation
    assert seen["text"].startswith("Invalid action")
    assert seen["query_result"] is None
    count = step(episode, "run_query", sql="SELECT COUNT(*) FROM orders").observation
    assert count["query_result"]["rows"] == [[4]]


def test_history_is_in_the_text_and_does_not_move_the_agent():
    seen = step(repair_episode(), "view_history", "paid").observation
    assert seen["history"]["runs"][0]["means"] == {"amount": 0.82}
    assert "2026-03-01 Tidy the filter\n- old\n+ new" in seen["text"]
    assert "2026-03-02 ok, 3 rows, mean amount 0.82" in seen["text"]
    assert seen["visited_nodes"] == ["report"]


def test_an_episode_goes_on_from_its_pickle():
    episode = repair_episode()
    step(episode, "inspect_node", "paid")
    copy = pickle.loads(pickle.dumps(episode))
    assert step(copy, "check_schema", "orders") == step(episode, "check_schema", "orders")
    assert step(copy, "submit_fix", "paid", RIGHT_SQL).reward == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_brief_of_the_largest_pipeline_fits_and_names_every_node(seed):
    seen = CATALOG.reset(task_id="pipeline_large", seed=seed, nodes=120).opening().observation
    assert len(seen["text"]) < MAX_BRIEF_CHARS
    assert all(name in seen["text"] for name in seen["graph"])
    assert list(seen["graph"]) == sorted(seen["graph"])


def test_a_graph_too_large_for_the_brief_is_left_to_its_field():
    seen = CATALOG.reset(task_id="pipeline_large", seed=0, nodes=400).opening().observation
    assert len(seen["text"]) < MAX_BRIEF_CHARS
    assert len(seen["graph"]) == 400


def test_a_misspelt_node_gets_the_closest_names():
    episode = CATALOG.reset(task_id="pipeline_medium", seed=0)
    name = episode.incident.pipeline.output
    assert name in step(episode, "inspect_node", name[:-1]).observation["text"]
