import pytest

from data_cleaning_env.grading.tallies import grade, outcome
from data_cleaning_env.tasks.reconcile.changes import Answer
from data_cleaning_env.tasks.reconcile.grader import GradedKind, ReconcileGrader
from tests.support.shop_ledger import LAYOUT, sale

START = {
    1: sale("mon", "tea", 2, 300),
    2: sale("mon", "jam", 3, 400),
    3: sale("tue", "tea", 91, 3),
    4: sale("tue", "oil", 5, 7),
    5: sale("tue", "oil", 5, 7, feed="edi"),
    6: sale("wed", "jam", 8, 4),
    7: sale("thu", "gum", 6, 9),
}
TRUE = {1: sale("mon", "tea", 2, 3), 2: sale("mon", "jam", 3, 4), 3: sale("tue", "tea", 19, 3)}
LOST = sale("fri", "nut", 11, 2)
MENDED = {**START, **TRUE, 5: None, 8: LOST}


def answer(ids, true):
    return Answer(ids, tuple(LAYOUT.content(START[id]) for id in ids), LAYOUT.content(true))


def listed(rows):
    return [(id, *row) for id, row in rows.items() if row]


KINDS = [
    GradedKind("pence", "In pence.", [answer((id,), TRUE[id]) for id in (1, 2)], 1, True),
    GradedKind("slip", "Transposed.", [answer((3,), TRUE[3])], 0, False),
    GradedKind("twice", "Sent twice.", [answer((4, 5), START[4])], 0, False),
    GradedKind("lost", "Not loaded.", [answer((), LOST)], 0, False),
]
GRADER = ReconcileGrader(LAYOUT, listed(START), KINDS, frozenset([7]))


def assess(rows):
    return GRADER.assess({"sales": listed(rows)})


@pytest.mark.parametrize(
    "rows",
    [
        MENDED,
        MENDED | {4: None, 5: START[5]},
        MENDED | {8: sale("fri", "nut", 11, 2, feed=None)},
        {id + 100: row for id, row in MENDED.items()},
        {9 - id: row for id, row in MENDED.items()},
        MENDED | {7: None},
        MENDED | {7: sale("thu", "gum", 60, 9)},
        MENDED | {7: None, 9: sale("thu", "gum", 60, 9)},
        MENDED | {7: LOST, 8: None},
    ],
    ids=[
        "in place",
        "the other copy kept",
        "any feed in a new row",
        "all inserted anew",
        "ids exchanged",
        "ungraded deleted",
        "ungraded changed",
        "ungraded inserted anew",
        "an ungraded id used again",
    ],
)
def test_rows_count_by_what_they_say(rows):
    assert outcome(assess(rows)) == 1


def test_kinds_weigh_the_same():
    assert [outcome(assess(START | {id: TRUE[id]})) for id in (1, 3)] == [1 / 8, 1 / 4]


@pytest.mark.parametrize(
    ("kind", "undone", "right", "rival"),
    [
        ("slip", {3: START[3]}, {3: TRUE[3]}, {6: sale("wed", "jam", 80, 4)}),
        ("slip", {3: START[3]}, {3: TRUE[3]}, {3: sale("tue", "tea", 57, 1)}),
        ("slip", {3: START[3]}, {3: TRUE[3]}, {6: None, 9: sale("wed", "jam", 80, 4)}),
        ("twice", {5: START[5]}, {5: None}, {6: None}),
        ("lost", {8: None}, {8: LOST}, {8: sale("sat", "rye", 1, 5)}),
    ],
)
def test_a_guess_between_two_gains_nothing(kind, undone, right, rival):
    before = MENDED | undone
    hit, miss = (outcome(assess(before | guess)) for guess in (right, rival))
    assert (hit + miss) / 2 <= outcome(assess(before)) < hit
    assert grade(assess(before | rival))["by_kind"][kind]["wrong"] == 1


@pytest.mark.parametrize(
    ("kind", "guess"),
    [("lost", sale("sat", "rye", 1, 5)), ("slip", sale("tue", "tea", 18, 3))],
)
def test_a_guess_costs_no_less_when_it_overwrites_a_row_of_a_large_kind(kind, guess):
    held = [LOST, sale("sat", "rye", 1, 5)]
    grader = ReconcileGrader(LAYOUT, listed(START), KINDS, frozenset(), held)
    tallies = grader.assess({"sales": listed(START | {1: guess})}).tallies
    assert {each.kind: each.wrong for each in tallies if each.wrong} == {"pence": 1, kind: 1}


def test_a_rule_that_overruns_is_charged_to_its_own_kind():
    start = START | {6: sale("wed", "jam", 8, 500)}
    grader = ReconcileGrader(LAYOUT, listed(start), KINDS, frozenset())
    overrun = grader.assess({"sales": listed(MENDED | {6: sale("wed", "jam", 8, 5)})})
    assert [tally.wrong for tally in overrun.tallies] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    "junk",
    [
        {6: sale("wed", "jam", 8, 4, feed="x")},
        {6: sale("sun", "jam", 8, 4)},
        {6: (None,) * 6},
        {9: START[6]},
        {4: None},
        {3: START[3], 9: TRUE[3]},
    ],
    ids=["feed", "label", "nulls", "copy", "both copies gone", "wrong row kept"],
)
def test_no_change_to_a_mended_table_is_free(junk):
    assert outcome(assess(MENDED | junk)) < 1


def test_the_grade_explains_each_miss():
    by_kind = grade(assess(START | {3: sale("tue", "tea", 1, 3), 6: None}))["by_kind"]
    assert [by_kind[kind]["misses"] for kind in ("slip", "twice", "lost")] == [
        ["Wrong: row 3 should have units 19, amount 57, not units 91, amount 273."],
        ["Row 6 was sound, and was deleted.", "Missed: rows 4 and 5 are one row."],
        ["Missed: a row is missing, with day fri, product nut, units 11, price 2, amount 22."],
    ]
    assert by_kind["pence"]["ungraded"] == 1
