from dataclasses import replace

import pytest

from dataops_core.agent import play
from pipeline_debug_env.agents.shortcuts import guesser
from pipeline_debug_env.dag.pipeline import CodeChange, History, PastRun
from pipeline_debug_env.spec import SPEC
from scripts.pipeline_rates import win_rates
from scripts.train_guesser import example
from tests.pipeline_debug_env.playing import CATALOG, investigation

MOST_WINS = 0.25
GUESSER = "trained_guesser"


@pytest.mark.parametrize(
    ("task_id", "for_all", "for_guesser"),
    [("pipeline_medium", 40, 100), ("pipeline_large", 12, 20)],
)
def test_no_shortcut_pays(task_id, for_all, for_guesser):
    """The trained guesser is the nearest to paying, so it plays more episodes."""
    rates = win_rates(task_id, "test", range(for_all), list(SPEC.shortcuts))
    further = win_rates(task_id, "test", range(for_all, for_guesser), [GUESSER])
    wins = rates[GUESSER] * for_all + further[GUESSER] * (for_guesser - for_all)
    rates[GUESSER] = wins / for_guesser
    assert max(rates.values()) <= MOST_WINS, rates


def leaking(seed, root_sql="", log="", root_history=None):
    """An episode in which the root, a model, gives itself away. A shortcut must notice that."""
    episode = CATALOG.reset(task_id="pipeline_small", seed=seed, faults=["cents_for_dollars"])
    incident = episode.incident
    root = incident.pipeline[incident.root]
    pipeline = incident.pipeline.replacing(replace(root, sql=root.sql + root_sql))
    quiet_log = "\n".join(line for line in incident.error_log.splitlines() if "WARN" not in line)
    incident = replace(incident, pipeline=pipeline, error_log=quiet_log + log.format(root.name))
    histories = dict.fromkeys(pipeline.nodes, history("2026-01-01", 100))
    histories[root.name] = root_history or histories[root.name]
    return investigation(episode.setup, incident, episode.snapshot, histories)


def history(changed, mean_today):
    runs = tuple(PastRun("", "ok", 50, {"amount": mean}) for mean in (mean_today, 99, 101, 100))
    return History((CodeChange(changed, "Edit"),), runs)


@pytest.mark.parametrize(
    ("shortcut", "leak"),
    [
        ("longest_sql", {"root_sql": "\n-- and more" * 100}),
        ("latest_change", {"root_history": history("2026-01-02", 100)}),
        ("first_drift", {"root_history": history("2026-01-01", 300)}),
        ("first_failing_test", {"log": "\nWARN test unique_id of `{}`: failing rows: 1."}),
        ("named_in_log", {"log": "\nWARN `{}`: slow."}),
    ],
)
def test_a_shortcut_wins_where_there_is_a_leak(shortcut, leak):
    for seed in range(3):
        episode = leaking(seed, **leak)
        list(play(episode, SPEC.shortcuts[shortcut]()))
        assert episode.grade["outcome"] == 1


def test_the_guesser_learns_a_word_that_only_faulty_sql_has():
    examples = [example(leaking(seed, root_sql="\nlimit 9999")) for seed in range(50)]
    weights = guesser.train(examples[:40])
    assert sum(guesser.guess(weights, seen) == root for seen, root in examples[40:]) >= 9
