import pytest

from tests.support.episodes import CATALOG
from tests.support.wire import FIX_EMAIL, SUBMIT


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        ({}, "fix_field(record_id, field_name, new_value)"),
        ({"action_type": ["submit"]}, "submit()"),
        ({"action_type": "run_sql", "sql": "SELECT 1"}, "submit()"),
        ({**FIX_EMAIL, "new_value": None}, "new_value is missing"),
        ({**FIX_EMAIL, "record_id": True}, "must be an integer"),
        ({**FIX_EMAIL, "record_id": 1.5}, "must be an integer"),
        ({**FIX_EMAIL, "record_id": 10**5000}, "must be an integer"),
        ({**FIX_EMAIL, "new_value": {"a": 1}}, "must be a string"),
        ({**FIX_EMAIL, "new_value": float("nan")}, "must be a string"),
        ({**FIX_EMAIL, "new_value": 10**20}, "must be a string"),
        ({**FIX_EMAIL, "new_value": 1e20}, "must be a string"),
        ({**FIX_EMAIL, "new_value": "\ud800"}, "surrogate"),
        ({**FIX_EMAIL, "colum": "email"}, "no argument 'colum'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_action_uses_budget_changes_nothing_and_says_how_to_mend_it(action, advice):
    episode = CATALOG.reset()
    before = episode.opening().observation["records"]
    step = episode.step(action)
    assert advice in step.observation["text"]
    assert (step.reward, step.observation["actions_taken"]) == (-0.02, 1)
    assert step.observation["records"] == before


@pytest.mark.parametrize(
    "change",
    [
        {"record_id": "1"},
        {"record_id": 1.0},
        {"action_type": " Fix_Field"},
        {"sql": None, "node": None},
    ],
)
def test_near_misses_are_accepted(change):
    assert CATALOG.reset().step({**FIX_EMAIL, **change}).reward == 0.1


def test_a_number_is_accepted_as_text():
    step = CATALOG.reset().step({**FIX_EMAIL, "field_name": "zip_code", "new_value": 400002})
    assert step.observation["records"][0]["zip_code"] == "400002"


def test_the_last_of_the_budget_ends_and_grades_the_episode():
    episode = CATALOG.reset(reward_mode="outcome")
    steps = [episode.step(FIX_EMAIL)] + [episode.step({}) for _ in range(29)]
    *earlier, last = steps
    assert {(step.done, step.reward) for step in earlier} == {(False, 0)}
    assert last.done and last.observation["truncated"]
    assert last.reward == last.observation["grade"]["outcome"] > 0


def test_a_submit_that_uses_the_last_action_is_still_a_submit():
    episode = CATALOG.reset()
    for _ in range(29):
        episode.step({})
    last = episode.step(SUBMIT).observation
    assert last["truncated"]
    assert last["text"].startswith("Submitted! Final score")


def test_after_the_end_a_step_changes_nothing():
    episode = CATALOG.reset()
    last, state = episode.step(SUBMIT), episode.state()
    after = episode.step(FIX_EMAIL)
    assert (after.done, after.reward, episode.state()) == (True, 0, state)
    assert after.observation["records"] == last.observation["records"]
    assert after.observation["grade"] == last.observation["grade"]
