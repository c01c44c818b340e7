"""The model-played episodes on data sets are real ones."""

from collections import Counter

from dataops_env.catalog import build_catalog
from dataops_env.evaluation.logs.log import read_log
from dataops_env.evaluation.run.replay import difference
from tests.support.servers import ROOT


def test_the_model_played_log_replays():
    records = read_log(ROOT / "docs/logs/datasets-model-played.jsonl").records
    played = Counter(each.task_id for each in records)
    assert played == {"merge_small": 4, "merge_hard": 4, "reconcile": 4}
    # One of each task, since all of them take most of a minute.
    assert [difference(build_catalog(), each) for each in records[::4]] == [None] * 3
