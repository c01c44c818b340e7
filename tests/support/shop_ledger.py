"""A fact table small enough to read: sales, with totals by day and by product."""

from dataclasses import replace

from data_cleaning_env.tasks.reconcile.certification import certify
from data_cleaning_env.tasks.reconcile.changes import Answer
from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Layout
from data_cleaning_env.tasks.reconcile.checks.totals import Totals
from data_cleaning_env.tasks.reconcile.model import Field, Formula, Schema, Summary

_SUMS = {"units": "units", "amount": "amount"}
SCHEMA = Schema(
    table="sales",
    fields=(
        Field("feed", "TEXT"),
        Field("day", "TEXT", "date"),
        Field("product", "TEXT"),
        *(Field(name, "INTEGER", "number") for name in ("units", "price", "amount")),
    ),
    feed="feed",
    date="day",
    formulas=(Formula("amount", "units", "*", "price"),),
    summaries=tuple(Summary(f"by_{by}", {by: by}, _SUMS, "lines") for by in ("day", "product")),
)
LAYOUT = Layout(SCHEMA)


def sale(day, product, units, price=1, amount=None, feed="web"):
    return (feed, day, product, units, price, units * price if amount is None else amount)


def verdict(clean, wrong, *, by_rule=False, exceptions=(), **schema):
    """Certifies `wrong`, the rows that stand in for some clean ones, by their places from 1."""
    totals = Totals(Layout(replace(SCHEMA, **schema)))
    amounts, content = totals.effect((), clean), LAYOUT.content
    tables = [totals.table(number, amounts) for number in range(len(totals.summaries))]
    answers = [Answer((id,), (content(row),), content(clean[id - 1])) for id, row in wrong.items()]
    evidence, rows = Evidence(totals.layout.schema, tables), dict(enumerate(clean, 1)) | wrong
    return certify(evidence, rows, [], [(answers, by_rule)], frozenset(exceptions))
