from dataclasses import replace

import pytest

from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError
from tests.support.episodes import CATALOG


def text(catalog=CATALOG, **reset):
    return catalog.reset(**reset).opening().observation["text"]


@pytest.mark.parametrize(
    ("reset", "names"),
    [
        ({"task_id": "nope"}, "task_1"),
        ({"task_id": 5}, "task_1"),
        ({"reward_mode": ["outcome"]}, "classic, outcome"),
        ({"seed": "7"}, "integer"),
        ({"seed": True}, "integer"),
        ({"seed": 1.5}, "integer"),
        ({"sead": 1}, "seed"),
        ({"rows": 10}, "reward_mode"),
        ({"task_id": "clean_small", "row": 10}, "rows"),
        ({"task_id": "clean_small", "rows": "many"}, "integer"),
        ({"task_id": "clean_small", "reward_mode": "classic"}, "outcome, shaped"),
        ({"task_id": "task_1", "reward_mode": "shaped"}, "classic, outcome"),
        ({"split": "dev"}, "train, test, transfer"),
        ({"index": 3}, "train"),
        ({"split": "test", "index": 3, "seed": 3}, "not both"),
        ({"task_id": "task_1", "split": "transfer"}, "pipeline_small"),
        ({"task_version": 0}, "Valid: 1"),
        ({"self": 1}, "Unknown option"),
    ],
)
def test_a_wrong_reset_names_what_is_valid(reset, names):
    with pytest.raises(UsageError, match=names):
        CATALOG.reset(**reset)


def test_with_no_seed_a_starter_is_its_worked_example_and_others_are_fresh():
    assert "Rahul Sharma" in text()
    assert CATALOG.prepare({"task_id": None, "seed": None}).seed is None
    assert len({CATALOG.prepare({"task_id": "clean_small"}).seed for _ in range(3)}) == 3


@pytest.mark.parametrize("task_id", ["hard_full_pipeline", "clean_small", "pipeline_small"])
def test_a_plain_seed_draws_as_train_does_and_test_does_not(task_id):
    plain = text(task_id=task_id, seed=4)
    assert plain == text(task_id=task_id, split="train", index=4)
    assert plain != text(task_id=task_id, split="test", index=4)


def test_reset_arguments_give_the_same_episode_even_with_a_drawn_seed():
    setup = CATALOG.prepare({"task_id": "clean_small", "rows": 40, "split": "test"})
    assert text(**setup.reset_arguments()) == CATALOG.start(setup).opening().observation["text"]


def test_an_old_version_stays_playable_beside_a_new_one():
    old = CATALOG.task("hard_full_pipeline", 1)
    catalog = Catalog(CATALOG.specs.values(), [replace(old, version=99)])
    before = text(task_id=old.id, seed=1, task_version=1)
    assert text(catalog, task_id=old.id, seed=1) != before
    assert text(catalog, task_id=old.id, seed=1, task_version=1) == before
