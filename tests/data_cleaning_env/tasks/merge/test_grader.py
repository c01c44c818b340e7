import pytest

from data_cleaning_env.grading.tallies import grade
from data_cleaning_env.tasks.merge.grader import Cell, Link, MergeGrader

TEA, JAM, OIL, RYE = range(4)
START = [(1, "Tea, black", 2.0), (2, "Jam, plum", None)]
MERGED = [START[0], (2, "Jam, plum", 4.0), (3, "OIL OLIVE", 7.0), (4, "RYE FLOUR", None)]
LINKS = [1, 2, 3, 3, 4]
GRADER = MergeGrader(
    ["price"],
    dict(enumerate(START)),
    dict(enumerate(["Tea, black", "Jam, plum", "Oil, olive", "Rye flour"])),
    {
        TEA: [Cell("unit", 2.0, ((1.96, 2.04),))],
        JAM: [Cell("unit", 4.0, ((3.92, 4.08),), "shop 2, which has 400")],
        OIL: [Cell("unit", 7.0, ((6.86, 7.14),))],
        RYE: [Cell("unit", None)],
    },
    {
        "shop": [
            Link(TEA, "typo", "TAE BLACK"),
            Link(JAM, "typo", "JAM PLMU"),
            Link(OIL, "new", "OIL OLIVE"),
            Link(OIL, "new", "OLV OIL"),
            Link(RYE, "new", "RYE FLOUR"),
        ]
    },
    {"unit": "In pence.", "typo": "Mistyped.", "new": "Not in the master."},
)


def graded(master=MERGED, links=LINKS):
    return grade(GRADER.assess({"master": master, "shop": list(enumerate(links, 1))}))


def counts(kind, **tables):
    tally = graded(**tables)["by_kind"][kind]
    return tally["fixed"], tally["wrong"]


def with_row(row):
    return [row if each[0] == row[0] else each for each in MERGED]


def test_the_start_has_0_and_the_truth_1_under_any_new_ids():
    assert graded(START, [None] * 5)["outcome"] == 0
    renumbered = [*MERGED[:2], (90, "Olive oil", 7.1), (70, "RYE FLOUR", None)]
    assert graded(renumbered, [1, 2, 90, 90, 70])["outcome"] == 1


@pytest.mark.parametrize(("link", "expected"), [(None, (1, 0)), (2, (1, 1)), (99, (1, 1))])
def test_a_wrong_link_costs_more_than_none(link, expected):
    assert counts("typo", links=[link, *LINKS[1:]]) == expected


def test_a_new_row_is_the_home_of_one_thing_and_a_thing_has_one_home():
    assert counts("new", master=MERGED[:3], links=[1, 2, 3, 3, 3]) == (2, 1)
    assert counts("new", master=[*MERGED, (5, "OLV OIL", 7.0)], links=[1, 2, 3, 5, 4]) == (2, 1)
    assert counts("new", links=[1, 2, 3, 3, 1]) == (2, 1)


@pytest.mark.parametrize("name", [None, "", "x", "Tea, black"])
def test_a_new_row_needs_its_things_name(name):
    assert counts("new", master=with_row((4, name, None))) == (2, 1)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ((2, "Jam, plum", None), (1, 0)),
        ((2, "Jam, plum", 400.0), (1, 1)),
        ((1, "Tea, black", None), (2, 1)),
        ((4, "RYE FLOUR", 0.0), (2, 1)),
    ],
)
def test_a_wrong_or_invented_figure_takes_back_a_right_one(row, expected):
    assert counts("unit", master=with_row(row)) == expected


@pytest.mark.parametrize(
    ("master", "words"),
    [
        (MERGED[1:], "was deleted"),
        (with_row((1, "TEA", 2.0)), "was renamed"),
        ([*MERGED, (5, "Spare", None)], "no row is linked to it"),
    ],
)
def test_harm_to_the_master_is_damage(master, words):
    found = graded(master)
    assert found["outcome"] < 1
    assert words in found["damage"]["examples"][0]


def test_a_miss_names_the_right_value_and_where_it_is():
    (miss,) = graded(with_row((2, "Jam, plum", 400.0)))["by_kind"]["unit"]["misses"]
    assert miss == (
        'price of master 2 should be 4.0, from shop 2, which has 400, not 400.0 ("Jam, plum").'
    )
