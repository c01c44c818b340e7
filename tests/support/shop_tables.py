"""A shop's clean export, as a user would give it to `--dataset`."""

import csv
import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta


def day(number):
    return str(date(2024, 1, 1) + timedelta(number))


def shop(orders=70):
    """By table, a list of records. An order's total is the sum of its lines' amounts."""
    rng = random.Random(1)
    prices = {number: round(rng.uniform(2, 90), 2) for number in range(1, 21)}
    lines, headers = [], []
    for order in range(1, orders + 1):
        total = 0
        for product in rng.sample(list(prices), rng.randint(2, 5)):
            quantity = rng.randint(1, 40)
            amount = round(quantity * prices[product], 2)
            total += amount
            line = {"id": len(lines) + 1, "order_id": order, "product_id": product}
            lines.append({**line, "quantity": quantity, "price": prices[product], "amount": amount})
        placed = {"customer_id": rng.randint(1, 12), "placed": day(order * 40 // orders)}
        headers.append({"id": order, **placed, "total": round(total, 2)})
    return {
        "customers": [{"id": number, "name": f"Shop {number}"} for number in range(1, 13)],
        "lines": lines,
        "orders": headers,
        "products": [{"id": n, "name": f"Item {n}", "price": p} for n, p in prices.items()],
    }


def without(records, *names):
    return [{key: value for key, value in each.items() if key not in names} for each in records]


def write_folder(folder, tables):
    folder.mkdir(exist_ok=True)
    for name, records in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(records[0]))
            writer.writeheader()
            writer.writerows(records)
    return folder


def write_sqlite(path, tables, **constraints):
    with closing(sqlite3.connect(path)) as database, database:
        for name, records in tables.items():
            columns = [*records[0], *constraints.get(name, ())]
            database.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
            marks = ", ".join("?" * len(records[0]))
            rows = [list(each.values()) for each in records]
            database.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    return path
