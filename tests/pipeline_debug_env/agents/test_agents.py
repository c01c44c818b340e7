import pytest

from tests.pipeline_debug_env.playing import CATALOG, STARTERS, finish, outcome


@pytest.mark.parametrize("task_id", STARTERS)
def test_solver_on_the_starters(task_id):
    assert all(outcome("solver", task_id, seed=seed) == 1 for seed in range(40))


@pytest.mark.parametrize("task_id", STARTERS)
def test_heuristic_solves_the_worked_example_and_beats_random(task_id):
    def wins(agent):
        return sum(outcome(agent, task_id, seed=seed) for seed in range(30))

    assert outcome("heuristic", task_id) == 1
    assert wins("heuristic") > 1.5 * wins("random")


def test_noop_never_submits():
    episode = CATALOG.reset(task_id="task_1")
    finish(episode, "noop")
    assert episode.truncated
    assert episode.grade["submitted"] is None
