import hashlib
import json
import re
from collections import Counter
from datetime import date

import pytest
from rapidfuzz.distance import OSA

from data_cleaning_env.tasks.starters.generator import generate
from data_cleaning_env.tasks.starters.recipes import RECIPES
from data_cleaning_env.tasks.starters.words import COMPANIES, PLACES
from tests.support.cleaning import CATALOG, EASY, HARD, MEDIUM, STARTERS, graded

SEEDS = [None, *range(150)]
STATES = sorted({place.state for place in PLACES})


def instances(task_id, seeds=SEEDS):
    recipe = RECIPES[STARTERS.index(task_id)]
    return [generate(recipe, CATALOG.prepare({"task_id": task_id, "seed": s})) for s in seeds]


@pytest.mark.parametrize(
    ("task_id", "counts"),
    [(EASY, (5, 15, 0, 30)), (MEDIUM, (10, 31, 0, 60)), (HARD, (15, 42, 3, 100))],
)
def test_every_seed_has_the_published_counts(task_id, counts):
    for seed in SEEDS:
        episode = CATALOG.reset(task_id=task_id, seed=seed)
        opening = episode.opening().observation
        grade = graded(episode, *episode.solution()[:-1])
        issues = grade["errors_at_start"], grade["duplicates_at_start"]
        assert (len(opening["records"]), *issues, opening["max_actions"]) == counts
        assert opening["total_issues"] == sum(issues)
        assert grade["outcome"] == 1


def test_the_first_record_of_the_easy_worked_example():
    episode = CATALOG.reset()
    assert episode.opening().observation["records"][0] == {
        "id": 1,
        "name": "Rahul Sharma",
        "email": "RAHUL.SHARMA@gmail.com",
        "phone": "982.314.5670",
        "date_of_birth": "03/15/1990",
        "city": "Mumbai",
        "state": "Maharashtra",
        "zip_code": "400001",
        "company": "Tata Consultancy Services",
    }
    fixes = [action["new_value"] for action in episode.solution()[:3]]
    assert fixes == ["rahul.sharma@gmail.com", "982-314-5670", "1990-03-15"]


def is_plausible_birth(year, month, day):
    try:
        return 1920 <= date(year, month, day).year <= 2010
    except ValueError:
        return False


def assert_recoverable(kind, value, truth, record):
    numbers = [int(number) for number in re.findall("[0-9]+", value)]
    if kind == "date_format" and len(numbers) == 3 and numbers[2] > 31:
        assert max(numbers[:2]) == int(truth[-2:]) > 12
    elif kind == "impossible_date":
        year, month, day = numbers
        assert not (is_plausible_birth(year, month, day) or is_plausible_birth(year, day, month))
    elif kind.endswith("_typo"):
        near = [name for name in (*STATES, *COMPANIES) if OSA.distance(name, value) <= 1]
        assert near == [truth]
    elif kind.startswith("missing_"):
        whole = {**record, kind.removeprefix("missing_"): truth}
        assert (whole["zip_code"], whole["city"], whole["state"]) in PLACES
    elif kind in ("pin_format", "invalid_pin"):
        digits = re.sub("[^0-9]", "", value.replace("O", "0"))
        assert truth == (digits if re.fullmatch("[1-9][0-9]{5}", digits) else "")
    assert (truth == "") == (kind in ("impossible_date", "invalid_pin"))


@pytest.mark.parametrize("task_id", STARTERS)
def test_every_error_can_be_recovered_under_the_stated_rules(task_id):
    for instance in instances(task_id):
        for (position, column), (truth, kind) in instance.errors.items():
            row = instance.rows[position]
            record = dict(zip(instance.columns, row, strict=True))
            assert_recoverable(kind, row[column], truth, record)


def test_duplicates_and_only_they_share_an_email_and_a_phone():
    for instance in instances(HARD):
        groups = {}
        for position, (_, email, phone, *_) in enumerate(instance.rows):
            key = email.lower(), re.sub("[^0-9]", "", phone)[-10:]
            groups.setdefault(key, []).append(position)
        found = sorted(tuple(group) for group in groups.values() if len(group) > 1)
        assert found == sorted(instance.duplicates)


def test_duplicates_are_spread_over_the_table():
    places = Counter(copy for each in instances(HARD) for _, copy in each.duplicates)
    assert sorted(places) == list(range(1, 15))
    assert max(places.values()) < 0.15 * places.total()


def test_a_seed_changes_the_people():
    tables = {frozenset(row[0] for row in instance.rows) for instance in instances(EASY)}
    assert len(tables) == len(SEEDS)


@pytest.mark.parametrize(
    ("task_id", "digest"),
    [(EASY, "7b4247ea9ba7be0c"), (MEDIUM, "29467163860fcb68"), (HARD, "55306da1a9f9ff22")],
)
def test_version_1_never_changes(task_id, digest):
    """Published results name these seeds. A change to what they give needs a new version."""
    drawn = instances(task_id, [None, *range(50), 2**64 - 1])
    tables = json.dumps(
        [(each.rows, sorted(each.errors.items()), each.duplicates) for each in drawn]
    )
    assert hashlib.sha256(tables.encode()).hexdigest()[:16] == digest
