"""What is found in a user's related tables, and the episodes that are made of them."""

import hashlib
import json
import random
from collections import Counter

import pytest

from data_cleaning_env import dataset_task
from data_cleaning_env.tasks.dataset import study
from data_cleaning_env.tasks.dataset.finding.series import words
from dataops_core.audit.sample import played_outcome
from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from tests.support.shop_tables import day, shop, without, write_folder, write_sqlite


def task_of(tmp_path, tables):
    return dataset_task("mine", write_folder(tmp_path, tables))


def found(task):
    return [line.strip() for line in task.report.splitlines()]


def check_play(task, **reset):
    catalog = build_catalog([task])
    for agent, outcome in (("noop", 0), ("oracle", 1), ("solver", 1)):
        episode = catalog.reset(task_id=task.id, seed=2, **reset)
        assert played_outcome(episode, catalog.agent(agent, episode.setup)) == outcome, agent
    return episode


def records(table):
    return [dict(zip(table.column_names, row, strict=True)) for row in table.rows]


def test_a_shop_has_its_keys_references_formula_and_total_found(tmp_path):
    tables = shop()
    task = task_of(tmp_path, tables)
    assert found(task)[1:10] == [
        "customers: 12 rows; key id",
        f"lines: {len(tables['lines'])} rows; key id; order_id -> orders(id); "
        "product_id -> products(id)",
        "orders: 70 rows; key id; customer_id -> customers(id)",
        "products: 20 rows; key id",
        "Faults go in lines:",
        "added column: placed, from orders.placed",
        "date: placed",
        "formula: amount = quantity * price",
        "lookup: price = products.price, by product_id",
    ]
    assert "total: orders.total = sum(amount) by order_id" in found(task)
    episode = check_play(task)
    # The repaired rows are the user's, and so are the totals.
    names = episode.instance.table("lines").column_names
    for row in episode.writable_rows()["lines"]:
        line = dict(zip(names, row, strict=True))
        assert {**line, "id": line["id_"]}.items() >= tables["lines"][line["id_"] - 1].items()
    assert all(each in tables["orders"] for each in records(episode.instance.table("orders")))
    # A voided row is not told from a lost one by its order being absent.
    held, orders = (records(episode.instance.table(name)) for name in ("held_rows", "orders"))
    assert {each["order_id"] for each in held} <= {each["id"] for each in orders}


def test_a_total_of_quantities_times_another_tables_prices_is_found(tmp_path):
    tables = shop(30)
    tables["lines"] = without(tables["lines"], "id", "price", "amount")
    task = task_of(tmp_path, tables)
    assert {
        "added column: price, from products.price",
        "added column: amount, quantity * price",
        "total: orders.total = sum(amount) by order_id",
    } <= set(found(task))
    check_play(task)


def test_an_extract_keeps_the_finest_totals_and_takes_the_others_again(tmp_path):
    tables, daily = shop(200), Counter()
    for order in tables["orders"]:
        daily[order["placed"]] += order["total"]
    tables["daily"] = [
        {"day": k, "revenue": round(v, 2), "tax": round(v / 5, 2)} for k, v in daily.items()
    ]
    task = task_of(tmp_path, tables)
    assert "total: daily.revenue = sum(amount) by placed" in found(task)
    episode = check_play(task, rows=200)
    assert 180 <= len(episode.writable_rows()["lines"]) <= 212
    orders, days = (records(episode.instance.table(name)) for name in ("orders", "daily"))
    assert all(each in tables["orders"] for each in orders)
    assert sum(each["revenue"] for each in days) == pytest.approx(sum(o["total"] for o in orders))
    assert list(days[0]) == ["day", "revenue"]


def test_totals_by_month_and_by_what_the_order_refers_to_are_found(tmp_path):
    tables, monthly = shop(30), Counter()
    for order in tables["orders"]:
        monthly[order["placed"][:7]] += order["total"]
    tables["months"] = [{"period": k, "sales": round(v, 2)} for k, v in monthly.items()]
    for customer in tables["customers"]:
        own = [each["total"] for each in tables["orders"] if each["customer_id"] == customer["id"]]
        customer["spent"] = round(sum(own), 2)
    task = task_of(tmp_path, tables)
    assert {
        "added column: month, the month of placed",
        "total: months.sales = sum(amount) by month",
        "total: customers.spent = sum(amount) by customer_id",
    } <= set(found(task))
    check_play(task)


def test_totals_by_a_products_category_and_by_parts_of_a_timestamp_are_found(tmp_path):
    tables, monthly, daily = shop(40), Counter(), Counter()
    for product in tables["products"]:
        product["category"] = "ABC"[product["id"] % 3]
    for line in tables["lines"]:
        placed = tables["orders"][line["order_id"] - 1]["placed"]
        monthly[int(placed[5:7]), "ABC"[line["product_id"] % 3]] += line["quantity"]
        daily[placed] += 1
    for order in tables["orders"]:
        order["placed"] += " 09:30:00"
    tables["days"] = [{"date": key, "lines": count} for key, count in daily.items()]
    tables["months"] = [
        {"year": 2024, "month": month, "category": category, "units": units}
        for (month, category), units in monthly.items()
    ]
    task = task_of(tmp_path, tables)
    assert {
        "total: days.lines = count(*) by day",
        "total: months.units = sum(quantity) by month, category",
    } <= set(found(task))
    check_play(task)


@pytest.mark.parametrize(
    ("table", "column"),
    [("Categories", "CategoryID"), ("addresses", "address_id"), ("branches", "branch_no")],
)
def test_a_plural_name_is_matched_with_its_singular(table, column):
    assert words(table)[-1] == words(column)[0]


def test_an_order_that_does_not_add_up_is_told_and_in_no_episode(tmp_path):
    tables = shop(55)
    tables["orders"][4]["total"] += 1
    task = task_of(tmp_path, tables)
    count = sum(each["order_id"] == 5 for each in tables["lines"])
    assert f"{count} rows of lines do not add up to orders." in found(task)
    assert 5 not in [each["id"] for each in records(check_play(task).instance.table("orders"))]


def test_rules_that_too_many_rows_break_are_told_and_not_used(tmp_path):
    tables = shop(30)
    del tables["products"][:3]
    for order in tables["orders"][:4]:
        order["total"] += 1
    report = task_of(tmp_path, tables).report
    assert "lines(product_id) is no reference to products" in report
    assert "orders.total is no total of amount in lines: 4 of 30 groups differ." in report
    assert "total:" not in report
    assert "lookup:" not in report


def test_a_declared_key_needs_no_telling_name(tmp_path):
    tables = shop(30)
    for line in tables["lines"]:
        line["what"] = line.pop("product_id")
    tables["products"].reverse()
    keys = {"lines": ["FOREIGN KEY (WHAT) REFERENCES Products"], "products": ["PRIMARY KEY (id)"]}
    assert "what ->" not in task_of(tmp_path / "csv", tables).report
    task = dataset_task("mine", write_sqlite(tmp_path / "shop.db", tables, **keys))
    assert "lookup: price = products.price, by what" in found(task)


def test_a_result_may_be_an_operand_of_a_later_difference(tmp_path):
    tables = shop(20)
    for line in tables["lines"]:
        gross = line.pop("amount")
        line.update(gross=gross, tax=(tax := round(gross * 0.22, 2)), net=round(gross - tax, 2))
    formulas = {"formula: gross = quantity * price", "formula: net = gross - tax"}
    assert formulas <= set(found(task_of(tmp_path, tables)))


def test_a_dated_rate_is_found_whatever_the_names(tmp_path):
    rng = random.Random(0)
    rates = {(c, n): round(rng.uniform(0.5, 2), 2) for c in "ABCD" for n in range(0, 40, 10)}
    rows = []
    for number in range(150):
        when, currency, sent = rng.randrange(40), rng.choice("ABCD"), rng.randint(-90, 400)
        rate = rates[currency, when // 10 * 10]
        row = {"Ref": f"T{number}", "Order": day(when), "Currency": currency, "Rate": rate}
        rows.append({**row, 'Sent; "as is"': sent, "In {0}. EUR": round(sent * rate, 2)})
    listed = [{"Currency": c, "From": day(n), "Rate": rate} for (c, n), rate in rates.items()]
    task = task_of(tmp_path, {"it's {x}": rows, "group": listed})
    assert "lookup: Rate = group.Rate, by Currency from From to last_day" in found(task)
    assert 'formula: In {0}. EUR = Rate * Sent; "as is"' in found(task)
    check_play(task)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"lines": shop()["lines"]}, "lines refers to no other table.* use --table"),
        ({"customers": shop()["customers"], "products": shop()["products"]}, "refers to no other"),
        (shop(1), "lines has fewer than 10 rows"),
        (
            {
                "customers": shop()["customers"],
                "notes": [{"customer_id": n % 12 + 1, "text": f"Note {n}"} for n in range(60)],
            },
            "notes takes only|No fault in notes",
        ),
    ],
)
def test_a_set_in_which_too_little_can_be_certified_is_refused_with_why(tmp_path, tables, cause):
    with pytest.raises(UsageError, match=f"no episode on it can be certified.*({cause})"):
        task_of(tmp_path, tables)


def test_one_poor_draw_does_not_refuse_a_table(tmp_path, monkeypatch):
    planted, kinds = study.planted, [1]

    def poor_at_first(*arguments):
        drawn = planted(*arguments)
        return drawn._replace(kinds=kinds.pop()) if kinds else drawn

    monkeypatch.setattr(study, "planted", poor_at_first)
    assert "Faults go in lines:" in found(task_of(tmp_path, shop(20)))


def test_no_blind_statement_pays_although_the_rules_give_most_columns(tmp_path):
    catalog = build_catalog([task := task_of(tmp_path, shop(25))])
    for name in ("blind_update", "blind_lookups", "key_dedupe"):
        agent = catalog.family_of(task).shortcuts[name]
        episodes = (catalog.reset(task_id=task.id, seed=seed) for seed in range(8))
        assert sum(played_outcome(each, agent()) for each in episodes) / 8 <= 0.1, name


def test_rows_get_a_batch_where_no_columns_cross(tmp_path):
    tables = shop(40)
    tables["lines"] = without(tables["lines"], "product_id", "price", "quantity")
    tables["orders"] = without(tables["orders"], "placed")
    instance = check_play(task_of(tmp_path, tables)).instance
    assert instance.table("totals_by_load_batch").column_names[-1] == "total_amount"


def test_the_table_option_names_the_valid_tables(tmp_path):
    catalog = build_catalog([task_of(tmp_path, shop(20))])
    with pytest.raises(UsageError, match=r"table 'line' is unknown\. Valid: lines"):
        catalog.reset(task_id="dataset:mine", table="line")


def test_the_same_tables_keep_their_fingerprint_and_their_episodes(tmp_path):
    """Users' logs rest on this. A change needs a new version of the task."""
    task = task_of(tmp_path, shop())
    episodes = [build_catalog([task]).reset(task_id=task.id, seed=seed) for seed in range(3)]
    seen = [task.report, [(e.opening().observation["text"], e.solution()) for e in episodes]]
    assert task.fingerprint == "26ed15d2f73b4a07e40f6e72de58184e"
    assert hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16] == "e239a4960fbcad5e"
