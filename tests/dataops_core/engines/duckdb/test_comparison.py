"""`difference` and `digest`."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dataops_core.engines.duckdb import Table, difference, digest

# Few values of each type, so that tables are often nearly equal.
VALUES = {
    "integer": ["0", "-1", "1"],
    "hugeint": ["0", "-1", "1"],
    "decimal(38, 2)": ["0", "-0.01", "7.5"],
    "double": ["0", "0.25", "'nan'", "'inf'"],
    "varchar": ["''", "'a'", "'A'", "'a '", "'NULL'"],
    "date": ["'2020-01-01'", "'2020-01-02'"],
    "boolean": ["true", "false"],
    "integer[]": ["[]", "[null]", "[1, 2]", "[2, 1]"],
    "struct(a int)": ["{'a': null}", "{'a': 1}"],
}


def table(*rows, columns="a, b"):
    return Table.query(f"from (values {', '.join(f'({row})' for row in rows)}) v({columns})", {})


def column(*values):
    return table(*values, columns="a")


@st.composite
def near_tables(draw):
    """Rows, and the same rows shuffled, with perhaps a changed cell or two swapped ones."""
    kinds = draw(st.lists(st.sampled_from(list(VALUES)), min_size=2, max_size=2))
    cells = [st.sampled_from([f"({x})::{k}" for x in ["null", *VALUES[k]]]) for k in kinds]
    rows = draw(st.lists(st.tuples(*cells), min_size=2, max_size=5))
    first, second, *rest = draw(st.permutations(rows))
    change = draw(st.sampled_from(["none", "cell", "swap"]))
    if change == "cell":
        first = (draw(cells[0]), first[1])
    elif change == "swap":
        first, second = (second[0], first[1]), (first[0], second[1])
    return rows, [first, second, *rest]


@settings(max_examples=100)
@given(near_tables())
def test_tables_differ_exactly_when_their_rows_do(pair):
    ours, theirs = pair
    expected = table(*map(", ".join, ours))
    actual = table(*(f"{b}, 0, {a}" for a, b in theirs), columns="B, more, a")
    same = Counter(ours) == Counter(theirs)
    assert (difference(expected, actual) is None) == same
    assert (digest(expected, "ab") == digest(actual, "ab")) == same


@settings(max_examples=20)
@given(st.lists(st.floats(-1e4, 1e4), min_size=3, max_size=20))
def test_a_sum_in_another_order_is_the_same_and_a_cent_more_is_not(numbers):
    terms = [f"({number!r})::double" for number in numbers]
    total = column(" + ".join(terms))
    assert difference(total, column(" + ".join(reversed(terms)))) is None
    assert difference(total, column(" + ".join([*terms, "0.01"])))


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ("1", "1.00", True),
        ("1::hugeint", "1::double", True),
        ("0.1::float", "0.1::double", True),
        ("0::double", "-0::double", True),
        ("date '2020-01-01'", "timestamp '2020-01-01'", True),
        ("timestamptz '2020-01-01 02:00:00+02'", "timestamp '2020-01-01'", True),
        ("date '2020-01-01'", "timestamp '2020-01-01 00:00:01'", False),
        ("1", "'1'", False),
        ("-1", "4294967295", False),
        ("-1::hugeint", "0::hugeint", False),
        ("10000000000000001", "10000000000000002", False),
        ("[]::int[]", "null::int[]", False),
        ("[[1], [2]]", "[[1, 2]]", False),
        ("'a'", "'A' collate nocase", False),
        ("'A'", "'a' collate nocase", False),
    ],
)
def test_values_are_compared_by_what_they_mean(ours, theirs, same):
    assert (difference(column(ours), column(theirs)) is None) == same


@pytest.mark.parametrize(
    ("actual", "reason", "columns"),
    [
        (table("1, 'x'", "2, 'y'", "2, 'y'"), "it has 3 rows in place of 2", "ab"),
        (table("1, 'x'", "2, 'z'"), "it has wrong values in b", "b"),
        (table("1, 'y'", "2, 'x'"), "its values are on the wrong rows", "ab"),
        (column("1", "2"), "it lacks b", "b"),
        (column("1", "3"), "it lacks b", "ab"),
    ],
)
def test_a_difference_names_columns_and_never_values(actual, reason, columns):
    found = difference(table("1, 'x'", "2, 'y'"), actual)
    assert (found.reason, found.columns) == (reason, set(columns))


def test_digests_subtract():
    one, two, both = (digest(column(*values), "a") for values in ("1", "2", "21"))
    assert both - one == two
