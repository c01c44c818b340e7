"""The walk through an incident, and the model-played episodes, are real ones."""

from collections import Counter

from dataops_env.catalog import build_catalog
from dataops_env.evaluation.logs.log import read_log
from dataops_env.evaluation.run.replay import difference
from scripts import dbt_walkthrough

LOG = dbt_walkthrough.PAGE.with_name("logs") / "dbt-model-played.jsonl"


def test_the_model_played_log_replays():
    catalog, records = build_catalog(), read_log(LOG).records
    assert set(Counter((each.task_id, each.agent) for each in records).values()) == {4}
    # One of each task and of each project, since all of them take a minute.
    assert [difference(catalog, records[at]) for at in (2, 4, 12)] == [None] * 3


def test_the_walkthrough_is_a_real_episode_that_ends_well():
    page = dbt_walkthrough.page()
    assert dbt_walkthrough.PAGE.read_text("utf-8") == page, "python -m scripts.dbt_walkthrough"
    assert "Invalid action" not in page
    assert "Outcome: 1 " in page
