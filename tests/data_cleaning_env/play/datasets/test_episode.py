import json
import pickle
from dataclasses import replace

import pytest

from data_cleaning_env.agents.datasets import read_tables
from data_cleaning_env.grading.tallies import outcome
from data_cleaning_env.play.datasets.brief import brief
from data_cleaning_env.records.dataset import ID, Assessment, Column, DataTable, Tally
from data_cleaning_env.schemas import CleaningObservationFields
from dataops_core.agent import Oracle, ScriptedAgent, play
from tests.support.toy_dataset import CATALOG, LINKS, ORDERS, PRODUCTS, rows, sql, start

SUBMIT = {"action_type": "submit"}


def test_the_brief_lists_each_table_and_what_may_be_done_to_it():
    text = start().opening().observation["text"]
    assert text.startswith("Mend the orders.")
    assert "Table products (3 rows, read-only). The price list.\n" in text
    assert "Columns: sku TEXT, price REAL (in euros)\nsku | price\ntea | 2.5\n" in text
    assert "Table orders (3 rows, writable)." in text
    assert "Table links (2 rows, you may only update sku)." in text
    assert "up to 100 of them and 16 MiB" in text


def test_the_brief_writes_a_name_as_sql_needs_it():
    columns = (ID, *(Column(name, "TEXT") for name in ("größe", "group", 'a "b"', "2nd")))
    odd = replace(start().instance, tables=(DataTable("order lines", columns, [], True),))
    text = brief(odd, "", "order lines", 2**20)
    assert 'Table "order lines" (0 rows, writable).' in text
    assert 'id INTEGER, größe TEXT, "group" TEXT, "a ""b""" TEXT, "2nd" TEXT' in text


def test_noop_has_0_and_the_oracle_1_in_observations_that_fit_the_schema():
    assert start().step(SUBMIT).observation["grade"]["outcome"] == 0
    episode = start()
    steps = [step for _, step in play(episode, Oracle(episode))]
    assert [step.reward for step in steps] == [0, 0, 1]
    for step in steps:
        CleaningObservationFields.model_validate_json(json.dumps(step.observation), strict=True)
        assert (step.observation["total_issues"] is None) != step.done


def test_shaped_pays_each_change_of_the_outcome():
    episode = start(reward_mode="shaped")
    statements = [
        "UPDATE orders SET price = 2.5 WHERE id = 1",
        "CREATE TABLE copy AS SELECT * FROM orders",
        "INSERT INTO orders (sku, units, price) VALUES ('jam', 9, 4)",
        "UPDATE orders SET price = 1 WHERE id = 3",
    ]
    assert [sql(episode, each).reward for each in statements] == [0.25, 0, 0.5, -0.25]
    last = episode.step(SUBMIT)
    assert last.reward == 0
    assert last.observation["text"].splitlines() == [
        "Submitted! Outcome: 0.5000 | Right: 2/3 | Wrong or damaged: 1 | Not graded: 0",
        "cents: 1 of 2 right, 1 wrong, 0 not graded. Prices came in cents.",
        "  - Order 3 costs 7.25.",
        "lost: 1 of 1 right, 0 wrong, 0 not graded.",
    ]


@pytest.mark.parametrize("items", [1, 3, 500])
def test_a_guess_between_two_rivals_gains_nothing_whatever_its_kind_weighs(items):
    def with_guess(right, wrong):
        done = [Tally("a", 50, 50), Tally("b", 7, 7)]
        return outcome(Assessment([*done, Tally("guessed", items, right, wrong)]))

    assert with_guess(1, 0) + with_guess(0, 1) == pytest.approx(2 * with_guess(0, 0))


def test_damage_costs_an_average_item_and_a_kind_without_items_has_no_weight():
    tallies = [Tally("a", 2, 2), Tally("b", 8, 8), Tally("unsettled", 0, ungraded=4)]
    assert outcome(Assessment(tallies)) == 1
    assert outcome(Assessment(tallies, damage=3)) == pytest.approx(0.7)
    assert outcome(Assessment([*tallies, Tally("c", 0, wrong=1)])) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        (
            "UPDATE orders SET units = (SELECT 5 WHERE sku = 'oil') WHERE id > 1",
            "Updated 2 rows of orders (2 cells). That set 1 cell to NULL.\nAmong them:\n"
            "id 2, units: 1 -> NULL\nid 3, units: NULL -> 5",
        ),
        ("UPDATE orders SET price = price", "Changed 0 rows: 3 matched."),
        (
            "REPLACE INTO orders VALUES (2, 'jam', 2, 4), (NULL, 'tea', 1, 3)",
            "Updated 1 row of orders (1 cell). Inserted 1 row of orders.\nAmong them:\n"
            "id 2, units: 1 -> 2\nid | sku | units | price\n4 | tea | 1 | 3.0",
        ),
        (
            "DELETE FROM orders WHERE id = 2",
            "Deleted 1 row of orders.\nAmong them:\nid | sku | units | price\n2 | jam | 1 | 4.0",
        ),
    ],
)
def test_a_write_is_reported(statement, text):
    episode = start()
    observation = sql(episode, statement).observation
    assert observation["text"] == text
    assert [[observation["row_count"]]] == rows(episode, "SELECT count(*) FROM orders")


@pytest.mark.parametrize(
    ("lengths", "shown", "last_words"),
    [([7000, 5, 5], 3, "xxxxx"), ([3000] * 3, 2, "first 2 of 3 rows.)"), ([9000], 0, "…(cut)")],
)
def test_a_query_shows_whole_values_while_they_fit(lengths, shown, last_words):
    values = ", ".join(f"('a', '{'x' * length}')" for length in lengths)
    text = sql(start(), f"VALUES {values}").observation["text"]
    assert [line.count("x") for line in text.splitlines()[2 : 2 + shown]] == lengths[:shown]
    assert (text.endswith(last_words), len(text) <= 8000) == (True, True)


def test_views_and_profiles_take_any_table():
    episode = start()
    rows(episode, "CREATE VIEW cheap AS SELECT sku FROM products WHERE price < 5")

    def text(action_type, **arguments):
        return episode.step({"action_type": action_type, **arguments}).observation["text"]

    assert text("view_rows", offset=2).startswith("Rows 3 to 3 of 3 in orders.")
    assert text("view_rows", table="Cheap") == "Rows 1 to 2 of 2 in cheap.\nsku\ntea\njam"
    assert text("view_rows", table="links", offset=9) == "No rows at offset 9: links has 2."
    assert text("view_rows", table='x" --').endswith("one of: products, orders, links, cheap.")
    assert text("profile_column", field_name="units").startswith("units: 3 rows, 1 blank (1 NULL)")
    assert "from 2.5 to 7.25" in text("profile_column", table="products", field_name="price")
    assert text("profile_column", table="cheap", field_name="price").endswith("one of: sku.")


def test_an_agent_can_read_every_table():
    found = {}

    def script(first):
        found.update((yield from read_tables(first)))
        yield SUBMIT

    list(play(start(), ScriptedAgent(script)))
    for table in (PRODUCTS, ORDERS, LINKS):
        assert (found[table.name].columns, found[table.name].rows) == (table.columns, table.rows)


def test_a_pickled_episode_goes_on_alone():
    episode = start()
    copy = pickle.loads(pickle.dumps(episode))
    rows(copy, "DELETE FROM orders")
    assert episode.writable_rows()["orders"] == ORDERS.rows
    assert copy.writable_rows()["orders"] == []


def test_a_task_on_one_table_still_refuses_a_table():
    episode = CATALOG.reset(task_id="clean_small", seed=0)
    step = episode.step({"action_type": "view_rows", "table": "records"})
    assert "There is no argument 'table'" in step.observation["text"]
