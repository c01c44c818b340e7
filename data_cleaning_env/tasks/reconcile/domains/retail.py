"""A wholesaler's invoice lines in 2011, from Online Retail."""

import random
from collections.abc import Sequence

from data_cleaning_env.tasks.reconcile.domains import parts
from data_cleaning_env.tasks.reconcile.domains.parts import VALID, Record, same, summary
from data_cleaning_env.tasks.reconcile.model import (
    CleanData,
    Dependency,
    Field,
    Formula,
    Lookup,
    Schema,
)
from dataops_core.datasets import load

_FIELDS = (
    Field("date", "TEXT", "date"),
    Field("feed", "TEXT"),
    Field("invoice", "TEXT"),
    Field("customer", "INTEGER"),
    Field("country", "TEXT"),
    Field("sales_team", "TEXT"),
    Field("stock_code", "TEXT"),
    Field("warehouse", "TEXT"),
    Field("quantity", "INTEGER", "number", note="pieces", units=(12,)),
    Field("unit_price", "REAL", "number", 2, "pounds before tax", money=True),
    Field("amount", "REAL", "number", 2, "pounds before tax", money=True),
)
_LOOKUPS = (
    Lookup("accounts", same("customer"), same("sales_team"), VALID),
    Lookup("stock_locations", same("stock_code"), same("warehouse"), VALID),
)
_DESCRIPTIONS = {
    "accounts": "The team that earns commission on each customer.",
    "stock_locations": "Where each product is shipped from.",
}
_BOTH = "quantity amount"
# A seed has one of each group, so that every number is summed by sale and by product.
_SUMMARIES = (
    (summary("receivables", "invoice customer", "lines", "amount", "What was billed."),),
    (
        summary("stock_movements", "stock_code", "lines", _BOTH, "The stock ledger."),
        summary("product_sales", "stock_code", "lines", _BOTH, "The buyers' audited report."),
    ),
    (
        summary("daily_sales", "date country", "lines", _BOTH, "The tax return's workings."),
        summary("dispatches", "date country", "lines", "quantity", "The carrier's manifests."),
    ),
)
_FEEDS = ("edi", "marketplace", "phone", "reps", "showroom", "webshop")
_TEAMS = ("Alder", "Birch", "Cedar", "Hazel", "Maple", "Rowan")
_WAREHOUSES = ("Bristol", "Derby", "Leeds", "Luton", "Wigan")
_PURPOSES = (
    "We are a giftware wholesaler. The sales lines for one range of products come in from several "
    "order channels, and commission is paid on them.",
    "This is an extract of a wholesaler's invoice lines, merged from its order systems for the "
    "auditors.",
    "Finance builds its margin report on these sales lines, which each sales channel uploads.",
)
_NOTES = (
    "An invoice that begins with C is a credit note, with negative quantities. Stock adjustments, "
    "free items and guests with no customer or team are normal, as are one product at several "
    "prices and two like lines on one invoice.",
)
_DAYS = 18
_CHOICE = 2
# The share of customers and of products that move to another team or warehouse in the window.
_MOVING = 0.3


def retail(rows: int, rng: random.Random) -> CleanData:
    records = _records(parts.with_spare(rows), rng)
    parts.assign_feeds(records, ("invoice",), _FEEDS, rng)
    _assign(records, "customer", "sales_team", _TEAMS, rng)
    _assign(records, "stock_code", "warehouse", _WAREHOUSES, rng)
    schema = Schema(
        table="sales",
        description="One row for each invoice line.",
        fields=_FIELDS,
        key=("invoice", "stock_code"),
        key_repeats=True,
        feed="feed",
        date="date",
        formulas=(Formula("amount", "quantity", "*", "unit_price"),),
        lookups=_LOOKUPS,
        dependencies=(Dependency(("invoice",), "date"), Dependency(("customer",), "country")),
        summaries=tuple(map(rng.choice, _SUMMARIES)),
        held=rng.choice(("held_lines", "suspense")),
    )
    return parts.clean_data(schema, records, _DESCRIPTIONS, _PURPOSES, _NOTES, rng)


def _records(size: int, rng: random.Random) -> list[Record]:
    """Every line of some products, in a window of trading days."""
    invoices, lines = load("online_retail", "invoices").rows, load("online_retail", "lines").rows
    days = sorted({time[:10] for _, time, _, _ in invoices})
    length = max(_DAYS, round(_CHOICE * size * len(days) / len(lines)))
    first = rng.randint(0, len(days) - length)
    window = set(days[first : first + length])
    headers = {
        invoice: {"date": time[:10], "customer": int(customer) if customer else None, "country": to}
        for invoice, time, customer, to in invoices
        if time[:10] in window
    }
    sold = (
        {"invoice": invoice, "stock_code": code, "quantity": quantity, "unit_price": price}
        for invoice, code, quantity, price in lines
        if invoice in headers
    )
    records = parts.whole_groups(parts.grouped(sold, ("stock_code",)).values(), size, rng)
    for record in records:
        quantity, price = int(record["quantity"]), round(float(record["unit_price"]), 2)
        record |= headers[record["invoice"]]
        record |= {"quantity": quantity, "unit_price": price, "amount": round(quantity * price, 2)}
    return records


def _assign(
    records: Sequence[Record], key: str, column: str, values: Sequence[str], rng: random.Random
) -> None:
    """An invented column that a dated reference table gives for each key."""
    days = sorted({record["date"] for record in records})
    for (owner,), group in parts.grouped(records, (key,)).items():
        before, after = rng.sample(values, 2)
        change = rng.choice(days) if rng.random() < _MOVING else days[0]
        for record in group:
            value = before if record["date"] < change else after
            record[column] = None if owner is None else value
