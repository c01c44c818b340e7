import pickle
from statistics import mean

import pytest

from data_cleaning_env.tasks.generated import options
from data_cleaning_env.tasks.generated.discovery import corruptions, domains
from data_cleaning_env.tasks.generated.tasks import GENERATED_TASKS, GENERATORS
from dataops_core.errors import UsageError
from scripts import dirt_gallery
from tests.data_cleaning_env.tasks.generated.making import (
    CATALOG,
    domain_of,
    generated,
    grade_of,
    kinds_in,
)

HELD_OUT = set(options.HELD_OUT_CORRUPTIONS_V1)


def rate_of(instance):
    return len(instance.errors) / (len(instance.rows) * len(instance.columns))


@pytest.mark.parametrize(
    ("size", "rows", "budget"), [("small", 30, 40), ("medium", 300, 60), ("large", 5_000, 80)]
)
def test_sizes_and_budgets(size, rows, budget):
    opening = CATALOG.reset(task_id=f"clean_{size}", seed=0).opening().observation
    assert (opening["row_count"], opening["max_actions"]) == (rows, budget)
    assert len(kinds_in(generated(size, seed=0))) == GENERATORS[size].kinds


@pytest.mark.parametrize("domain", domains())
def test_the_brief_is_short_whole_and_the_same_whatever_the_dirt(domain):
    text = CATALOG.reset(task_id="clean_small", domain=domain, seed=0).opening().observation["text"]
    one, other = (generated(domain=domain, seed=seed) for seed in (0, 1))
    assert kinds_in(one).keys() != kinds_in(other).keys()
    assert (one.description, one.dictionary) == (other.description, other.dictionary)
    assert one.dictionary in text
    assert len(text) < 12_000


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_split_shows_all_that_is_regular_and_nothing_held_out(split):
    instances = [generated(split=split, index=index) for index in range(60)]
    assert set(map(domain_of, instances)) == set(options.DOMAINS_V1)
    assert set().union(*map(kinds_in, instances)) == set(options.CORRUPTIONS_V1)


def test_transfer_always_has_the_held_out_domain_and_kinds():
    for index in range(30):
        instance = generated(split="transfer", index=index)
        assert domain_of(instance) in options.HELD_OUT_DOMAINS_V1
        assert len(HELD_OUT & set(kinds_in(instance))) == 3


def test_a_plain_seed_is_train_and_not_test():
    assert generated(seed=5) == generated(split="train", index=5)
    assert generated(seed=5).rows != generated(split="test", index=5).rows


def test_mere_formats_are_a_third_of_the_kinds_at_most():
    for seed in range(60):
        kinds = kinds_in(generated(seed=seed))
        assert 3 * sum(corruptions()[kind].format_only for kind in kinds) <= len(kinds)


@pytest.mark.parametrize("split", ["train", "test", "transfer"])
def test_the_solver_wins_and_fixing_formats_does_not(split):
    def outcome(agent):
        grades = (grade_of(agent, task_id="clean_small", split=split, index=i) for i in range(12))
        return mean(grade["outcome"] for grade in grades)

    assert outcome("solver") >= 0.95
    assert outcome("heuristic") < 0.5


@pytest.mark.parametrize("rows", [1, 2, 3, 7])
def test_the_smallest_tables_have_an_error(rows):
    for seed in range(15):
        instance = generated(rows=rows, error_rate=1e-9, seed=seed)
        assert len(instance.rows) == rows
        assert kinds_in(instance)


@pytest.mark.parametrize("rate", [0.002, 0.02, 0.1, 0.3])
def test_the_error_rate_is_near_the_one_asked_for(rate):
    rates = [rate_of(generated("medium", error_rate=rate, seed=seed)) for seed in range(6)]
    assert 0.7 * rate < min(rates) <= max(rates) < 1.3 * rate


def test_named_kinds_are_all_planted_in_a_domain_that_can_show_them():
    asked = ["broken_arithmetic", "mojibake", "wrong_unit", "duplicate"]
    for seed in range(20):
        assert set(kinds_in(generated(corruptions=asked, seed=seed))) == set(asked)


def test_the_order_and_spelling_of_a_list_of_kinds_change_nothing():
    expected = generated(corruptions=["mojibake", "lost_zeros"], seed=2)
    for asked in (("lost_zeros", "mojibake", "mojibake"), "lost_zeros, mojibake"):
        assert generated(corruptions=asked, seed=2) == expected


@pytest.mark.parametrize(
    ("reset", "message"),
    [
        ({"domain": "ships"}, "domain 'ships' is unknown. Valid: clinic_visits, customers"),
        ({"domain": ""}, "domain '' is unknown"),
        ({"corruptions": ["typo"]}, "'typo' is unknown. Valid: broken_arithmetic"),
        ({"corruptions": []}, "Bad corruptions"),
        ({"domain": "shipments", "split": "train"}, "held out for the transfer split"),
        ({"corruptions": ["unix_time"], "split": "test"}, "held out for the transfer split"),
        ({"domain": "customers", "corruptions": ["broken_arithmetic"]}, "These have: .*orders"),
        ({"rows": 1, "corruptions": ["duplicate"]}, "cannot show duplicate.*more rows"),
        ({"rows": 0}, "Bad rows=0"),
        ({"rows": 100_001}, "less than or equal to 100000"),
        ({"error_rate": 0}, "greater than 0"),
        ({"error_rate": 0.5}, "less than or equal to 0.3"),
    ],
)
def test_a_wrong_option_is_refused_with_what_is_valid(reset, message):
    with pytest.raises(UsageError, match=message):
        generated(seed=0, **reset)


def test_tasks_pickle_without_their_word_lists():
    assert len(pickle.dumps(GENERATED_TASKS)) < 5_000


def test_version_1_names_only_modules_that_exist():
    assert {*options.CORRUPTIONS_V1, *HELD_OUT} <= set(corruptions())
    assert {*options.DOMAINS_V1, *options.HELD_OUT_DOMAINS_V1} <= set(domains())


def test_the_gallery_is_up_to_date():
    written = dirt_gallery.PAGE.read_text(encoding="utf-8")
    assert written == dirt_gallery.page(), "Run: python -m scripts.dirt_gallery"


def test_a_table_too_small_to_hide_a_duplicate_gets_none():
    assert not any(generated("small", rows=9, seed=seed).duplicates for seed in range(30))
    assert generated("small", rows=10, corruptions=["duplicate"], seed=0).duplicates
