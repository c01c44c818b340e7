from statistics import fmean

import pytest

from data_cleaning_env.spec import SPEC
from tests.support.cleaning import CATALOG, STARTERS, played


@pytest.mark.parametrize("task_id", [*STARTERS, "clean_small"])
@pytest.mark.parametrize("name", SPEC.shortcuts)
def test_a_blind_strategy_does_not_pay(name, task_id):
    outcomes, harm = [], 0
    for seed in range(20):
        episode = CATALOG.reset(task_id=task_id, seed=seed)
        observations = played(SPEC.shortcuts[name](), episode)
        assert not any(each["text"].startswith("Invalid") for each in observations)
        outcomes.append(episode.grade["outcome"])
        harm += episode.grade["false_positives"]
    assert fmean(outcomes) < 0.02
    assert harm > 0
