"""The faults that a seed draws from a pack."""

import random
from collections import Counter

import pytest

from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from pipeline_debug_env.tasks.dbt.planting import drawn_fault_count, plant
from tests.support import dbt_shop as shop
from tests.support.dbt_shop import FAULTS, mutation


def incidents(count, fault_count, *mutations):
    pack = open_pack(shop.pack_file(mutations or None))
    return [plant(pack, random.Random(seed), fault_count) for seed in range(count)]


@pytest.mark.parametrize("count", range(1, 9))
def test_fault_count_is_exact_and_the_solution_mends_them_all(count):
    episode = build_catalog([shop.task()]).reset(task_id=shop.TASK_ID, seed=1, fault_count=count)
    alarm = episode.opening().observation["error_log"]
    assert "failed" in alarm or "| NO" in alarm
    *_, last = map(episode.step, episode.solution())
    assert (len(episode.grade["faults"]), last.reward) == (count, 1)


@pytest.mark.parametrize("count", [0, 9, "2"])
def test_another_fault_count_is_refused(count):
    with pytest.raises(UsageError, match="fault_count"):
        build_catalog([shop.task()]).reset(task_id=shop.TASK_ID, fault_count=count)


def test_with_no_count_given_each_from_1_to_8_occurs_and_1_most():
    rng = random.Random(0)
    counts = Counter(drawn_fault_count(rng) for _ in range(500))
    assert (sorted(counts), counts.most_common(1)[0][0]) == (list(range(1, 9)), 1)


def test_kinds_are_drawn_evenly_however_many_faults_each_has():
    kinds = Counter(each.faults[0].kind for each in incidents(450, 1))
    assert kinds.keys() == {each.kind for each in FAULTS.values()}
    # 50 of each are expected. By faults, `wrong_literal` would have 150.
    assert all(25 < count < 80 for count in kinds.values())


def test_an_incident_repeats_no_kind_while_others_are_left():
    assert all(len({fault.kind for fault in each.faults}) == 4 for each in incidents(8, 4))


def test_faults_in_the_same_text_leave_no_room():
    same_text = FAULTS["unit"], FAULTS["other unit"]
    with pytest.raises(UsageError, match=r"no room for fault_count=2\. It took 1 at most"):
        incidents(1, 2, *same_text)
    assert {len(each.faults) for each in incidents(10, None, *same_text)} == {1}


def test_a_model_takes_three_faults_at_most():
    fourth = mutation("wrong_key", "stg_orders", "id as order", "-id as order")
    with pytest.raises(UsageError, match="took 3 at most"):
        incidents(1, 4, FAULTS["unit"], FAULTS["due"], FAULTS["filter"], fourth)


@pytest.mark.parametrize(
    "undoing",
    [
        mutation("scaled", "stg_orders", "cents", "cents / 10", figures=(0,)),
        mutation("scaled", "revenue", "sum(amount)", "sum(amount / 10)", figures=(0,)),
    ],
    ids=["in one model", "in two"],
)
def test_faults_that_cancel_make_no_incident(undoing):
    with pytest.raises(UsageError, match="no room"):
        incidents(1, 2, FAULTS["unit"], undoing)


def test_a_seed_and_a_split_decide_the_episode():
    catalog = build_catalog([shop.task()])

    def faults(split):
        resets = ({"split": split, "index": index, "fault_count": 2} for index in range(5))
        return [catalog.reset(task_id=shop.TASK_ID, **each).incident.faults for each in resets]

    assert faults("train") == faults("train") != faults("test")
