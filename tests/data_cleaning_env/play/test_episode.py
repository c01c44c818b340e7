import pickle
from dataclasses import replace

import pytest

from data_cleaning_env.play.actions import delete_record, fix_field, mark_duplicate, run_sql, submit
from data_cleaning_env.records.instance import CellError, Instance
from tests.support.cleaning import CATALOG, EASY, HARD, SMALL, episode_of, graded, rewards

NUMBERS = Instance(
    ("n",), [[str(n)] for n in range(1, 251)], {(0, 0): CellError("one", "digits")}, "Mend it."
)


def view(**arguments):
    return {"action_type": "view_rows", **arguments}


def profile_column(name):
    return {"action_type": "profile_column", "field_name": name}


def ids(step):
    return [record["id"] for record in step.observation["records"]]


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        (fix_field(0, "name", "x"), "Ids run from 1 to 5"),
        (fix_field(6, "name", "x"), "Ids run from 1 to 5"),
        (fix_field(1, "town", "x"), "one of: name, city"),
        (fix_field(1, "id", "9"), "not a field"),
        (mark_duplicate(1, 1), "two different ids"),
        (mark_duplicate(1, -1), "no record -1"),
        (view(limit=101), "from 1 to 100"),
        (view(offset=-1), "0 or more"),
        (profile_column("town"), "one of: name, city"),
    ],
)
def test_an_invalid_action_says_how_to_mend_it_and_changes_nothing(action, advice):
    episode = episode_of()
    before = episode.opening().observation["records"]
    observation = episode.step(action).observation
    assert observation["text"].startswith("Invalid action: ")
    assert advice in observation["text"]
    assert observation["records"] == before


def test_a_starter_offers_no_sql():
    step = CATALOG.reset(task_id=EASY).step(run_sql("SELECT 1"))
    assert step.reward == -0.02


def test_outside_classic_nothing_depends_on_the_truth_until_the_end():
    other = replace(SMALL, errors={(1, 1): CellError("Gaya", "typo")}, duplicates=[(1, 3)])
    actions = [
        *episode_of().solution()[:4],
        fix_field(1, "name", "x"),
        fix_field(1, "name", "Ann"),
        fix_field(3, "name", "Ann"),
        mark_duplicate(3, 1),
        mark_duplicate(3, 1),
        delete_record(3),
        fix_field(3, "name", "x"),
        profile_column("city"),
        run_sql("UPDATE records SET city = 'Gaya'"),
        run_sql("SELECT * FROM sqlite_schema"),
        view(),
    ]

    def seen(instance):
        episode = episode_of(instance, episode_id="same")
        return [episode.opening(), *((episode.step(each), episode.state()) for each in actions)]

    assert seen(SMALL) == seen(other)


def test_progress_shows_at_the_end():
    episode = episode_of()
    assert episode.state()["total_issues"] is None
    graded(episode, fix_field(1, "name", "Ann"), delete_record(3))
    assert (episode.state()["total_issues"], episode.state()["issues_fixed"]) == (6, 2)


def test_records_are_the_rows_last_asked_for_as_they_now_stand():
    episode = episode_of(NUMBERS)
    assert ids(episode.opening()) == list(range(1, 11))
    rewards(episode, delete_record(2))
    assert ids(episode.step(view(offset=100, limit=3))) == [102, 103, 104]
    rewards(episode, fix_field(102, "n", "x"), delete_record(103))
    step = episode.step(run_sql("UPDATE records SET n = n || '!'"))
    assert step.observation["records"] == [{"id": 102, "n": "x!"}, {"id": 104, "n": "104!"}]
    assert step.observation["row_count"] == 248
    assert ids(episode.step(view(offset=10**17))) == []


def test_an_observation_shares_nothing_with_the_episode():
    episode = CATALOG.reset(task_id=EASY)
    first = episode.opening().observation
    first["records"][0]["name"] = "changed"
    later = episode.step(fix_field(1, "city", "x")).observation
    assert later["records"][0]["name"] == "Rahul Sharma"
    assert first["records"][0]["city"] == "Mumbai"


def test_a_pickled_episode_goes_on_alike():
    episode = episode_of()
    rewards(episode, run_sql("UPDATE records SET city = 'x' WHERE id = 2"), delete_record(3))
    copy = pickle.loads(pickle.dumps(episode))
    for action in (run_sql("SELECT * FROM records"), fix_field(1, "name", "Ann"), submit()):
        assert copy.step(action) == episode.step(action)


def test_a_profile():
    values = ["12", "12", "12", "7.5", "", "Ünï 4", "N/A"]
    instance = replace(NUMBERS, rows=[[value] for value in values])
    observation = episode_of(instance).step(profile_column("n")).observation
    profile = observation["profile"]
    assert (profile["rows"], profile["blanks"], profile["distinct"]) == (7, 1, 4)
    assert (profile["commonest"][0], profile["rarest"][0]) == (["12", 3], ["7.5", 1])
    assert [pattern for pattern, _, _ in profile["patterns"]] == ["99", "9.9", "Aa+ 9", "A/A"]
    assert profile["numeric"] == {"count": 4, "min": 7.5, "median": 12, "max": 12}
    assert "'12' x3" in observation["text"]


def test_an_empty_table_has_a_profile():
    episode = episode_of()
    rewards(episode, run_sql("DELETE FROM records"))
    assert episode.step(profile_column("name")).observation["profile"]["rows"] == 0


@pytest.mark.parametrize(
    ("width", "value"), [(500, "value"), (3, "long " * 9000), (200, "\t" * 99)]
)
def test_text_stays_short_and_says_that_it_is_cut(width, value):
    columns = tuple(f"a_rather_long_column_name_{at}" for at in range(width))
    instance = Instance(columns, [[value] * width] * 30, NUMBERS.errors, "Do.", "Notes. " * 5000)
    episode = episode_of(instance)
    opening = episode.opening().observation
    assert len(opening["text"]) < 12_000
    assert "fix_field(" in opening["text"] and "cut" in opening["text"]
    assert opening["task_description"].count("Notes.") == 5000
    for action in (view(limit=100), run_sql("SELECT * FROM records"), profile_column(columns[0])):
        observation = episode.step(action).observation
        assert len(observation["text"]) < 17_000
        assert "cut" in observation["text"].lower() or value == "value"
        assert observation["records"][0][columns[0]] == value


def test_the_oracles_hard_episode_reads_under_15000_characters():
    episode = CATALOG.reset(task_id=HARD)
    steps = [episode.opening(), *map(episode.step, episode.solution())]
    assert sum(len(step.observation["text"]) for step in steps) < 15_000


def test_a_view_that_is_cut_says_where_to_read_on():
    episode = CATALOG.reset(task_id="clean_large", domain="customers", seed=1)
    text = episode.step({"action_type": "view_rows", "offset": 10, "limit": 100}).observation[
        "text"
    ]
    *_, last_row, note = text.splitlines()
    assert note.endswith(f"from offset {last_row.split()[0]}.")


def test_outside_classic_the_last_text_has_the_outcome():
    last = CATALOG.reset(reward_mode="outcome").step({"action_type": "submit"}).observation
    assert last["text"] == last["last_action_result"] + "\nOutcome: 0.0000"
