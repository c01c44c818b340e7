import operator
from collections import Counter
from decimal import Decimal

import pytest

from data_cleaning_env.tasks.generated.discovery import domains
from data_cleaning_env.tasks.generated.forms import Code, looks_missing
from data_cleaning_env.tasks.generated.sampler import Sampler
from data_cleaning_env.tasks.generated.tasks import MAX_ROWS
from dataops_core.seeding import stream

OPERATIONS = {"*": operator.mul, "+": operator.add, "-": operator.sub}


def made(name, size):
    return domains()[name].make(Sampler(stream("domain", name, size), size))


@pytest.mark.parametrize("size", [1, 2, 30, 4_000])
@pytest.mark.parametrize("name", domains())
def test_clean_rows_keep_every_rule_of_their_dictionary(name, size):
    dictionary, table = domains()[name].dictionary, made(name, size)
    assert list(table) == [column.name for column in dictionary.columns]
    assert len(set(zip(*(table[key] for key in dictionary.key), strict=True))) == size
    for column in dictionary.columns:
        values = table[column.name]
        assert len(values) == size
        assert [value for value in set(values) if not column.holds(value)] == []
        if column.optional:
            assert not any(value and looks_missing(value) for value in set(values))
        if column.surrogate:
            assert len(set(values)) == size
        if column.follows:
            groups = table[column.follows]
            assert len(set(zip(groups, values, strict=True))) == len(set(groups))
        if column.not_before:
            pairs = zip(table[column.not_before], values, strict=True)
            assert all(start <= end for start, end in pairs if end)
        if column.formula:
            left, sign, right = column.formula
            inputs = (map(Decimal, table[each]) for each in (left, right))
            assert list(map(OPERATIONS[sign], *inputs)) == list(map(Decimal, values))


@pytest.mark.parametrize("name", domains())
def test_a_column_that_others_lean_on_follows_from_nothing(name):
    columns = domains()[name].dictionary.columns
    leant_on = {column.follows for column in columns}
    assert not [c.name for c in columns if c.name in leant_on and (c.follows or c.formula)]


def test_there_are_enough_codes_for_the_largest_table():
    for domain in domains().values():
        for column in domain.dictionary.columns:
            if column.surrogate or (column.name,) == domain.dictionary.key:
                assert 10 ** (column.form.mask.count("#") - 1) >= 2 * MAX_ROWS


def test_a_sampler_refuses_more_codes_than_there_are():
    with pytest.raises(ValueError, match="only 8 values for 9 rows"):
        Sampler(stream(), 9).codes(Code("#"))


def test_customers_have_the_right_values_that_look_wrong():
    table = made("customers", 1_000)
    assert "NA" in table["country"]
    assert ("10060", "None") in zip(table["postcode"], table["city"], strict=True)
    homes = Counter(zip(table["last_name"], table["phone"], table["postcode"], strict=True))
    assert 30 < sum(people == 2 for people in homes.values()) < 100
    spent = sorted(map(float, table["total_spent"]))
    assert spent[-1] > 20 * spent[-10]


def test_ids_are_in_no_order():
    numbers = made("customers", 1_000)["customer_no"]
    assert 450 < sum(map(operator.lt, numbers, numbers[1:])) < 550
