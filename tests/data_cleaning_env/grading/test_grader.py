import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_cleaning_env.grading.grader import grading
from data_cleaning_env.play.actions import delete_record, fix_field, mark_duplicate, run_sql, submit
from data_cleaning_env.records.instance import CellError, Instance
from tests.support.cleaning import CATALOG, EASY, HARD, MEDIUM, SMALL, episode_of, graded, rewards

IDS = st.integers(1, 5)
COLUMNS = st.sampled_from(SMALL.columns)
VALUES = st.sampled_from(["Ann", "ann", "Bob", "Cy", "Agra", "Agar", "Pune", "Goa", ""])
EDITS = st.lists(
    st.one_of(
        st.builds(fix_field, IDS, COLUMNS, VALUES),
        st.builds(fix_field, IDS, COLUMNS, VALUES),
        st.sampled_from(episode_of().solution()[:-1]),
        st.builds(mark_duplicate, IDS, IDS),
        st.builds(delete_record, IDS),
    ),
    max_size=40,
)
SQL = st.one_of(
    st.builds("UPDATE records SET {} = '{}' WHERE id <= {}".format, COLUMNS, VALUES, IDS),
    st.builds("DELETE FROM records WHERE id = {}".format, IDS),
).map(run_sql)


@pytest.mark.parametrize(
    ("task_id", "fixes", "actions", "score"),
    [(EASY, 7, 4, 0.58), (EASY, 14, 16, 0.87), (MEDIUM, 9, 10, 0.4427), (HARD, 17, 22, 0.3709)],
)
def test_the_published_scores(task_id, fixes, actions, score):
    episode = CATALOG.reset(task_id=task_id)
    rewards(episode, *episode.solution()[:fixes])
    # No play makes 7 fixes in 4 actions, so the count is set by hand.
    episode.actions_taken = actions - 1
    last = episode.step(submit())
    assert round(last.reward, 4) == score
    assert last.reward == last.observation["current_score"] == last.observation["grade"]["score"]
    if score == 0.58:
        assert last.observation["last_action_result"] == (
            "Submitted! Final score: 0.5800 | Field accuracy: 46.67% (7/15) | Duplicates: 0/0"
            " | Efficiency: 86.67% | False positives: 0"
        )


def test_the_published_weights():
    assert grading()["weights"] == {
        name: dict(
            zip(
                ("field_accuracy", "duplicate_accuracy", "efficiency", "false_positive_penalty"),
                weights,
                strict=True,
            )
        )
        for name, weights in {
            "easy_medium": (0.75, 0, 0.15, 0.10),
            "hard": (0.60, 0.25, 0.10, 0.05),
        }.items()
    }


def test_care_falls_with_each_false_positive_down_to_its_floor():
    one = graded(CATALOG.reset(task_id=EASY), fix_field(1, "city", "x"))
    eight = graded(CATALOG.reset(task_id=EASY), delete_record(1))
    assert (one["false_positives"], eight["false_positives"]) == (1, 8)
    assert one["score"] == pytest.approx(0.15 * 28 / 30 + 0.10 * 0.95)
    assert eight["score"] == pytest.approx(0.15 * 28 / 30 + 0.10 * 0.70)


RIGHT, WRONG = fix_field(1, "name", "Ann"), fix_field(1, "name", "x")


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ([RIGHT, RIGHT, WRONG, RIGHT], [0.1, 0, -0.05, 0]),
        ([fix_field(1, "city", "x"), fix_field(1, "city", "Pune")], [-0.05, 0]),
        ([fix_field(1, "name", "ann"), fix_field(3, "name", "Ann")], [0, 0]),
        ([mark_duplicate(1, 3), mark_duplicate(3, 1), delete_record(3)], [0.2, 0, 0]),
        ([mark_duplicate(5, 3), mark_duplicate(5, 1), mark_duplicate(3, 1)], [0.2, 0.2, 0]),
        ([delete_record(3), delete_record(3), mark_duplicate(3, 1)], [0.15, -0.02, -0.02]),
        ([delete_record(1), delete_record(3)], [-0.15, 0.15]),
        ([mark_duplicate(2, 1), mark_duplicate(2, 3), mark_duplicate(2, 2)], [-0.1, -0.1, -0.02]),
    ],
)
def test_classic_rewards(actions, expected):
    assert rewards(episode_of(reward_mode="classic"), *actions) == expected


@given(EDITS)
def test_no_classic_credit_is_paid_twice(actions):
    paid = rewards(episode_of(reward_mode="classic"), *actions)
    credited = [action for action, reward in zip(actions, paid, strict=True) if reward > 0]
    cells = [(a["record_id"] - 1, a["field_name"]) for a in credited if "field_name" in a]
    assert len(set(cells)) == len(cells)
    assert {(row, SMALL.columns.index(name)) for row, name in cells} <= set(SMALL.errors)
    assert len(credited) - len(cells) <= 2


@given(EDITS, st.lists(SQL, max_size=3), st.randoms(use_true_random=False))
def test_the_running_counts_equal_a_recount_of_the_table(edits, statements, rng):
    episode = episode_of(reward_mode="shaped")
    actions = rng.sample(edits + statements, len(edits) + len(statements))
    total = sum(rewards(episode, *actions, submit()))
    table = {row[0] - 1: row[1:] for row in episode.export()[1]}
    cells = [
        (SMALL.rows[at][column], table[at][column] if at in table else None, truth)
        for at in (0, 1, 3)
        for column, truth in enumerate(SMALL.truth()[at])
    ]
    fixed = sum(was != now == truth for was, now, truth in cells)
    changed = sum(was != now for was, now, _ in cells)
    harmed = sum(now is None or was == truth != now for was, now, truth in cells)
    false_marks = sum(not {1, 3, 5}.issuperset(pair) for pair in episode.marks())
    grade = episode.grade
    assert grade["errors_fixed"] == fixed
    assert grade["false_positives"] == harmed + false_marks
    assert grade["precision"] == (fixed / changed if changed else 0)
    assert grade["recall"] == fixed / 4
    assert total == pytest.approx(grade["outcome"])
    is_perfect = fixed == changed == 4 and grade["duplicates_found"] == 2 and not false_marks
    assert (grade["outcome"] == 1) == is_perfect


def test_each_kind_weighs_the_same():
    one_typo = graded(episode_of(), fix_field(4, "city", "Agra"))
    three_cases = graded(episode_of(), run_sql("UPDATE records SET name = unicode_title(name)"))
    assert one_typo["outcome"] == three_cases["outcome"] == 1 / 3
    assert three_cases["by_kind"] == {
        "case": {"errors": 3, "fixed": 3},
        "typo": {"errors": 1, "fixed": 0},
        "duplicate": {"errors": 2, "fixed": 0},
    }


@pytest.mark.parametrize(
    "slip", [fix_field(2, "city", "x"), mark_duplicate(2, 4), delete_record(1), WRONG]
)
def test_any_damage_lowers_the_outcome(slip):
    work = episode_of().solution()[1:-1]
    assert graded(episode_of(), *work, slip)["outcome"] < graded(episode_of(), *work)["outcome"]


def test_one_slip_costs_one_issue():
    episode = CATALOG.reset(task_id=HARD)
    grade = graded(episode, *episode.solution()[:-1], fix_field(1, "name", "x"))
    assert grade["outcome"] == pytest.approx(44 / 45)


def test_damage_that_is_undone_costs_nothing():
    work = episode_of().solution()[:-1]
    undone = [fix_field(2, "city", "x"), fix_field(2, "city", "Goa"), WRONG]
    assert graded(episode_of(), *undone, *work)["outcome"] == 1


def test_deleting_everything_gives_nothing_even_where_most_records_are_duplicates():
    copies = Instance(("name",), [["Ann"]] * 9, {}, "Mend it.", duplicates=[range(9)])
    assert graded(episode_of(copies), run_sql("DELETE FROM records"))["outcome"] == 0
    assert graded(episode_of(copies), run_sql("DELETE FROM records WHERE id > 1"))["outcome"] == 1


def test_errors_that_need_no_fix_are_not_counted():
    errors = {(0, 0): CellError("a", "same"), (1, 0): CellError("x", "in a duplicate")}
    instance = Instance(("name",), [["a"], ["b"]], errors, "Mend it.", duplicates=[(1, 0)])
    assert list(graded(episode_of(instance))["by_kind"]) == ["duplicate"]


def test_the_review_lists_what_was_fixed_missed_and_damaged():
    actions = [RIGHT, fix_field(1, "city", "x"), delete_record(2), mark_duplicate(1, 3)]
    review = graded(episode_of(), *actions, mark_duplicate(4, 1))["review"]
    places = {
        name: {(entry["record_id"], entry["field_name"]) for entry in review[name]}
        for name in ("fixed", "missed", "damaged")
    }
    assert places == {
        "fixed": {(1, "name"), (3, None)},
        "missed": {(4, "name"), (4, "city"), (5, None)},
        "damaged": {(1, "city"), (2, None), (4, None)},
    }
    typo = {"field_name": "city", "was": "Agar", "now": "Agar", "truth": "Agra", "kind": "typo"}
    assert {"record_id": 4, **typo} in review["missed"]
    assert not review["cut"]


def test_a_long_review_is_cut():
    errors = {(at, 0): CellError("b", "typo") for at in range(80)}
    review = graded(episode_of(Instance(("name",), [["a"]] * 80, errors, "Mend it.")))["review"]
    assert (len(review["missed"]), review["cut"]) == (50, True)
