"""A released task version gives the same tables for ever. To change them, add a version."""

import hashlib
import json

import pytest

from tests.data_cleaning_env.generation.making import UserTable, generated


def digest(instances):
    parts = [
        (each.rows, sorted(each.errors.items()), each.duplicates, each.description, each.dictionary)
        for each in instances
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("size", "split", "count", "expected"),
    [
        ("small", "train", 60, "b8ac34683d3787a0"),
        ("small", "transfer", 20, "82ad98370eb557a0"),
        ("medium", "test", 15, "3911042f3c1bc473"),
        ("large", "train", 2, "8dc8c4e36e4b03e1"),
    ],
)
def test_generated_tasks(size, split, count, expected):
    assert digest(generated(size, split=split, index=index) for index in range(count)) == expected


def test_a_users_clean_table():
    clean = generated("medium", domain="orders", corruptions=["placeholder"], seed=0)
    table = UserTable(clean.columns, clean.truth())
    assert digest(table.instance(seed=seed) for seed in range(10)) == "f3ca9311f981b940"
