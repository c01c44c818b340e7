import math
from random import Random

import pytest

from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from dataops_env.learning import Learner, Policy, training
from dataops_env.learning.policy import Decision, PolicyAgent
from dataops_env.learning.repairs import candidates

MEDIUM = "medium_missing_and_typos"
BATCHES = 35


@pytest.mark.parametrize("seed", [0, 1])
def test_it_passes_the_heuristic_on_seeds_that_it_did_not_train_on(seed):
    learner = Learner(MEDIUM, seed)
    assert learner.evaluate(Policy()) < 0.05
    trained = learner.train(Policy(), BATCHES)
    assert learner.evaluate(trained) > learner.reference("heuristic") + 0.25
    assert "email: lower case" in trained.favourites()
    assert "name: blank" not in trained.favourites()


@pytest.mark.parametrize("seed", [0, 1])
def test_shuffled_rewards_teach_it_nothing(seed):
    learner = Learner(MEDIUM, seed, shuffled=True)
    trained = learner.train(Policy(), BATCHES)
    assert any(trained.weights.values())
    assert learner.evaluate(trained) < 0.05


def test_a_run_can_stop_and_go_on():
    learner = Learner(MEDIUM, seed=5)
    saved = learner.train(Policy(), 2).model_dump_json()
    assert learner.train(Policy.model_validate_json(saved), 2) == learner.train(Policy(), 4)


def test_training_and_evaluation_use_different_splits(monkeypatch):
    setups = []
    start = training._CATALOG.start
    monkeypatch.setattr(training._CATALOG, "start", lambda s: setups.append(s) or start(s))
    learner = Learner(MEDIUM)
    policy = learner.train(Policy(), 1)
    assert {(each.split, each.reward_mode) for each in setups} == {("train", "shaped")}
    setups.clear()
    learner.evaluate(policy)
    assert {(each.split, each.reward_mode) for each in setups} == {("test", "outcome")}


def test_an_update_is_the_gradient_of_the_log_probability():
    # Three candidates of move a and one of b: log p(a) = w_a + log 3 - log(3 e^w_a + e^w_b).
    updated = Policy().updated([(Decision("a", {"a": 3.0, "b": 1.0}), 2.0)], episodes=1)
    assert updated.weights == pytest.approx({"a": 2 * 0.25, "b": 2 * -0.25})


def test_most_candidates_are_wrong():
    episode = build_catalog().reset(task_id=MEDIUM, seed=1)
    right = {
        (each["record_id"], each["field_name"], each["new_value"])
        for each in episode.solution()
        if each["action_type"] == "fix_field"
    }
    offered = [(c.record_id, c.column, c.value) for c in candidates(episode.opening().observation)]
    assert right <= set(offered)
    assert sum(each in right for each in offered) < len(offered) / 8


def test_the_agent_weighs_a_move_by_its_candidates():
    observation = {"columns": ["a"], "records": [{"id": 1, "a": "X"}, {"id": 2, "a": "Y"}]}
    agent = PolicyAgent(Policy(weights={"a: lower case": math.log(5)}), Random(0))
    agent.act(observation)
    assert agent.choices[0].odds == pytest.approx({"a: lower case": 10, "a: blank": 2, "submit": 1})


def test_another_task_is_refused_by_name():
    with pytest.raises(UsageError, match=MEDIUM):
        Learner("task_1")
