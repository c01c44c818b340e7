import random
from dataclasses import replace
from functools import cache

import pytest

from data_cleaning_env.grading.tallies import grade
from data_cleaning_env.records.dataset import Column, DataTable
from data_cleaning_env.tasks.reconcile import dictionary
from data_cleaning_env.tasks.reconcile.faults.kinds import KINDS
from data_cleaning_env.tasks.reconcile.instance import build
from data_cleaning_env.tasks.reconcile.model import (
    CleanData,
    Dependency,
    Field,
    Formula,
    Lookup,
    NothingToCertify,
    Schema,
    Summary,
)
from data_cleaning_env.tasks.reconcile.tasks import DOMAINS
from tests.support.servers import ROOT
from tests.support.shop_ledger import SCHEMA, sale


@cache
def extract(domain):
    return DOMAINS[domain](300, random.Random(0))


def untouched(instance):
    fact = instance.tables[0]
    return grade(instance.grader.assess({fact.name: fact.rows}))


def planted(kind):
    for seed in range(4):
        for domain in ("flights", "retail"):
            try:
                return build(extract(domain), random.Random(seed), [[kind]])
            except NothingToCertify:
                continue
    pytest.fail(f"{kind} was never certified")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_can_be_certified_and_is_documented(kind):
    tally = untouched(planted(kind))["by_kind"][kind]
    assert tally["errors"] >= 3 and tally["fixed"] == 0
    assert tally["ungraded"] < 0.15 * (tally["errors"] + tally["ungraded"])
    assert f"`{kind}`" in (ROOT / "docs/reconcile.md").read_text()


def test_a_table_needs_no_feed_date_or_key():
    data = extract("racing")
    schema = replace(data.schema, feed=None, date=None, key=(), lookups=(), held=None)
    assert untouched(build(replace(data, schema=schema), random.Random(0)))["errors_at_start"]


def test_a_caller_can_refuse_faults():
    instance = build(extract("retail"), random.Random(0), admits=lambda _, faults: len(faults) < 3)
    assert len(untouched(instance)["by_kind"]) == 2


LIKE_ROWS = [sale("mon", "tea", 20 + n, 3) for n in range(12)]
WRONG_TOTALS = DataTable("all", (Column("lines", "INTEGER"),), [(13,)])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (CleanData(schema=SCHEMA, rows=[]), "has no rows"),
        (
            CleanData(schema=replace(SCHEMA, formulas=(), summaries=()), rows=LIKE_ROWS),
            "no key, reference, formula or total",
        ),
        (CleanData(schema=SCHEMA, rows=LIKE_ROWS), "mended in several ways"),
        (
            CleanData(
                schema=replace(SCHEMA, summaries=(Summary("all", {}, count="lines"),)),
                rows=LIKE_ROWS,
                tables=(WRONG_TOTALS,),
            ),
            "do not agree with its rows",
        ),
    ],
)
def test_data_with_nothing_to_certify_gets_the_reason(data, reason):
    with pytest.raises(NothingToCertify, match=reason):
        build(data, random.Random(0), [["wrong_digit"]])


def test_the_listings_state_every_rule_whatever_the_names():
    day, code, net, tax, total = "sold on", 'the "code"', "net, €", "tax; 20%", "a = b."
    numbers = (Field(name, "REAL", "number", 2) for name in (net, tax, total))
    schema = Schema(
        table="my sales",
        fields=(Field(day, "TEXT"), Field(code, "TEXT"), *numbers),
        key=(day, code),
        date=day,
        batches=(code,),
        formulas=(Formula(total, net, "+", tax),),
        lookups=(Lookup("price list", {code: "sku"}, {net: "list price"}, ("from", "to day")),),
        dependencies=(Dependency((code,), tax),),
        summaries=(Summary("days", {day: "day"}, {total: "sum total"}, "n"),),
    )
    tables = (
        DataTable("price list", (Column("sku", "TEXT"),), []),
        DataTable("days", (Column("sum total", "REAL"), Column("n", "INTEGER")), []),
    )
    listed = [dictionary.fact_table(schema), *(dictionary.described(schema, t) for t in tables)]
    assert dictionary.read_schema(listed) == schema
