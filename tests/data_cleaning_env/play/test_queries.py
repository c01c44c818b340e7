import pytest

from data_cleaning_env.play.actions import delete_record, fix_field, run_sql
from data_cleaning_env.records.instance import CellError, Instance
from tests.support.cleaning import CATALOG, SMALL, episode_of, rewards


def answer(episode, sql):
    return episode.step(run_sql(sql)).observation


def select(episode, sql):
    return answer(episode, sql)["query_result"]["rows"]


def test_a_select_sees_the_edits_of_other_actions():
    episode = episode_of()
    rewards(episode, fix_field(1, "name", "first"), delete_record(2))
    assert select(episode, "SELECT id, name FROM records LIMIT 2") == [[1, "first"], [3, "ANN"]]
    rewards(episode, fix_field(1, "name", "second"), fix_field(3, "name", "x"), delete_record(3))
    assert select(episode, "SELECT id, name FROM records LIMIT 2") == [[1, "second"], [4, "cy"]]


def test_an_update_reports_what_really_changed():
    observation = answer(episode_of(), "UPDATE records SET name = upper(name)")
    assert observation["last_action_result"] == "Updated 3 rows (3 cells)."
    assert "record 1, name: 'ann' -> 'ANN'" in observation["text"]
    assert answer(episode_of(), "UPDATE records SET name = name")["text"] == (
        "Changed 0 rows: 5 matched."
    )


def test_values_stay_text_and_null_becomes_blank():
    episode = episode_of()
    observation = answer(episode, "UPDATE records SET name = 1.5 * 2, city = NULL WHERE id = 1")
    assert observation["records"][0] == {"id": 1, "name": "3.0", "city": ""}
    assert "blanked 1 cell" in observation["text"]
    assert select(episode, "SELECT name, city FROM records WHERE id = 1") == [["3.0", ""]]


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE records SET id = id + 10",
        "UPDATE records SET name = 'x', rowid = rowid + 10",
        "UPDATE records SET name = iif(id < 4, 'x', x'00')",
        "UPDATE records SET name = iif(id < 4, 'x', 'a' || char(0))",
        "UPDATE OR FAIL records SET name = iif(id < 4, 'x', NULL)",
        "UPDATE records SET name = iif(id < 4, 'x', regexp_replace(name, '(', ''))",
        "UPDATE records SET name = 'x'; DELETE FROM records",
        "UPDATE records SET name = printf('%.*c', 1000000, 'x')",
        "INSERT INTO records VALUES (9, 'x', 'y')",
    ],
)
def test_a_statement_that_fails_changes_nothing(sql):
    episode = episode_of()
    assert answer(episode, sql)["text"].startswith("Invalid action: ")
    assert [row[1:] for row in episode.export()[1]] == SMALL.rows
    assert select(episode, "SELECT name, city FROM records") == SMALL.rows


def test_the_database_holds_the_table_and_nothing_else():
    assert select(episode_of(), "SELECT name FROM sqlite_schema") == [["records"]]


def test_a_long_result_is_cut_and_says_so():
    counting = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20000) SELECT i FROM n"
    observation = answer(episode_of(), counting)
    assert observation["query_result"]["cut"]
    assert "cut short" in observation["last_action_result"]


ODD_NAMES = ("select", 'say "hi"', "it's", "größe (m²)", "rowid", "key", "value", "a.b", "1")
ODD_VALUES = ("", "it's", '"\\', "null", "007", "a\nb", "😀", "{}", " ")


def test_the_oracle_fixes_any_names_and_values_in_two_actions():
    errors = {
        (row, column): CellError(ODD_VALUES[(row + column) % 9], "odd")
        for row in range(1500)
        for column in range(row % 4, 9, 2)
    }
    rows = [["x"] * 9] * 1501
    instance = Instance(ODD_NAMES, rows, errors, "Mend it.", duplicates=[(7, 1500)])
    episode = episode_of(instance, max_actions=2)
    rewards(episode, *episode.solution())
    assert episode.grade["outcome"] == 1
    assert [row[1:] for row in episode.export()[1]] == instance.truth()[:1500]


def test_the_oracle_splits_what_one_statement_cannot_hold():
    errors = {(row, 0): CellError("y" * 9000, "long") for row in range(500)}
    episode = episode_of(Instance(("text",), [["x" * 9000]] * 500, errors, "Mend it."))
    solution = episode.solution()
    rewards(episode, *solution)
    assert (len(solution), episode.grade["outcome"]) == (3, 1)


def large_table():
    return CATALOG.reset(task_id="clean_large", seed=1, domain="customers")


def test_passes_over_every_column_of_a_large_table_fit_the_budget():
    episode = large_table()
    columns = episode.export()[0][1:]
    layouts = "'%d/%m/%Y', '%m/%d/%Y', '%b %d, %Y', '%d %B %Y', '%d.%m.%Y', '%Y/%m/%d', '%Y-%m-%d'"
    for expressions in (
        [f"max(squeeze_spaces(mend_encoding({name})))" for name in columns],
        [rf"max(regexp_replace({name}, '^\s+|\s+$', ''))" for name in columns],
        [f"max(parse_date(date_of_birth, {layouts}))"],
        ["max(regexp_replace(regexp_replace(email, '[a-z]', 'a'), '[0-9]', '9'))"],
    ):
        assert select(episode, f"SELECT {', '.join(expressions)} FROM records")


@pytest.mark.parametrize("padding", ["", f" -- {'x' * 1_000_000}"], ids=["swollen", "padded"])
def test_neither_swelling_the_table_nor_padding_a_statement_buys_work(padding):
    episode = episode_of()
    if not padding:
        assert (
            "Updated" in answer(episode, "UPDATE records SET city = printf('%700000d', 1)")["text"]
        )
    numbers = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 100000)"
    sql = f"{numbers} SELECT max(regexp_like(n, 'a')) FROM r{padding}"
    assert "was stopped" in answer(episode, sql)["text"]


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE records SET city = (SELECT city FROM records r WHERE r.postcode = records.postcode"
        " GROUP BY city ORDER BY count(*) DESC LIMIT 1)",
        "DELETE FROM records WHERE id > (SELECT min(id) FROM records r"
        " WHERE LOWER(TRIM(r.email)) = LOWER(TRIM(records.email)))",
    ],
)
def test_a_correlated_lookup_fits_the_budget_and_leaves_no_index(sql):
    episode = large_table()
    assert answer(episode, sql)["text"].startswith(("Updated", "Deleted"))
    assert select(episode, "SELECT name FROM sqlite_schema") == [["records"]]
