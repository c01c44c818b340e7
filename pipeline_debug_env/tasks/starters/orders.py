"""The pipeline of `task_2`: orders' amounts and their shipping, on two paths that merge."""

from random import Random

from pipeline_debug_env.dag.pipeline import Row, Table
from pipeline_debug_env.tasks.starters import faults
from pipeline_debug_env.tasks.starters.faults import edit
from pipeline_debug_env.tasks.starters.models import SOURCE, StarterColumn, StarterModel, never_null
from pipeline_debug_env.tasks.starters.starter import Starter

_ORDERS = 10
_COUNTRIES = ("at", "de", "nl")
_STATUSES = ("paid", "shipped", "cancelled")
_DELIVERIES = ("standard", "express", "pickup")
_PARSED_AMOUNT = "REPLACE(REPLACE(amount, '.', ''), ',', '.')"

A_SOURCE = StarterModel(
    SOURCE,
    (
        "Orders, as the web shop exports them. Amounts are in euros.",
        "Grain: one row per `order_id`.",
        f"Completeness: the sender's manifest counts {_ORDERS} distinct `order_id`.",
    ),
    (
        StarterColumn("order_id", "INTEGER", "integer, required"),
        StarterColumn("country", "TEXT", f"text, required, one of {_COUNTRIES}"),
        StarterColumn("status", "TEXT", f"text, required, one of {_STATUSES}"),
        StarterColumn("amount", "TEXT", "text, required, written like '1.234,56'"),
        StarterColumn("delivery", "TEXT", f"text, required, one of {_DELIVERIES}"),
        StarterColumn("weight_kg", "INTEGER", "integer, required, from 1 to 30"),
    ),
)
B_CLEAN = StarterModel(
    "B_clean",
    (
        "The orders that count as revenue.",
        f"Input: `{SOURCE}`.",
        "Keep: rows where `status` is one of ('paid', 'shipped').",
    ),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn("country", "TEXT", "`country`, in upper case", "UPPER(country)"),
        StarterColumn("amount", "TEXT"),
    ),
    (SOURCE,),
    (f"FROM {SOURCE}", "WHERE status IN ('paid', 'shipped')"),
)
C_FILTER = StarterModel(
    "C_filter",
    (
        "The orders that a carrier delivers.",
        f"Input: `{SOURCE}`.",
        "Keep: rows where `delivery` is one of ('standard', 'express').",
    ),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn("delivery", "TEXT"),
        StarterColumn("weight_kg", "INTEGER"),
    ),
    (SOURCE,),
    (f"FROM {SOURCE}", "WHERE delivery IN ('standard', 'express')"),
)
D_TRANS = StarterModel(
    "D_trans",
    ("Each order's amount as a number of euros.", "Input: `B_clean`."),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn("country", "TEXT"),
        StarterColumn(
            "amount",
            "REAL",
            "`amount`, read as a number written like '1.234,56'",
            f"CAST({_PARSED_AMOUNT} AS REAL)",
        ),
    ),
    ("B_clean",),
    ("FROM B_clean",),
)
E_ENRICH = StarterModel(
    "E_enrich",
    ("What each delivery is charged, in euros.", "Input: `C_filter`."),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn(
            "shipping",
            "INTEGER",
            "`weight_kg`, times 2, plus 10 where `delivery` is 'express'",
            "weight_kg * 2 + IIF(delivery = 'express', 10, 0)",
        ),
    ),
    ("C_filter",),
    ("FROM C_filter",),
)
F_MERGE = StarterModel(
    "F_merge",
    (
        "Each order's total, with its shipping.",
        "Input: `D_trans`.",
        "Match: `E_enrich` on `order_id` = `order_id`; rows with no match are kept.",
    ),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn("country", "TEXT"),
        StarterColumn(
            "total",
            "REAL",
            "`amount`, plus `E_enrich.shipping` (0 if missing)",
            "amount + COALESCE(shipping, 0)",
        ),
    ),
    ("D_trans", "E_enrich"),
    ("FROM D_trans", "LEFT JOIN E_enrich USING (order_id)"),
)
OUTPUT = StarterModel(
    "output",
    ("The revenue report: each order's total, in euros.", "Input: `F_merge`."),
    (
        StarterColumn("order_id", "INTEGER"),
        StarterColumn("country", "TEXT"),
        StarterColumn("total", "REAL"),
    ),
    ("F_merge",),
    ("FROM F_merge",),
    (never_null("output", "order_id"),),
)


def _draw_rows(rng: Random) -> Table:
    first_id = rng.randrange(1000, 9000)
    rows: list[Row] = [
        (
            first_id + n,
            rng.choice(_COUNTRIES),
            rng.choices(_STATUSES, (2, 2, 1))[0],
            f"{rng.randrange(20, 2500):_},{rng.randrange(100):02}".replace("_", "."),
            rng.choice(_DELIVERIES),
            rng.randint(1, 30),
        )
        for n in range(_ORDERS)
    ]
    return Table(tuple(field.name for field in A_SOURCE.fields), rows)


ORDERS = Starter(
    models=(A_SOURCE, B_CLEAN, C_FILTER, D_TRANS, E_ENRICH, F_MERGE, OUTPUT),
    draw_rows=_draw_rows,
    figure="total",
    faults=(
        edit(
            D_TRANS,
            "decimal_parsing",
            _PARSED_AMOUNT,
            "REPLACE(amount, ',', '')",
            "misreads the decimal separator: it takes the comma for a thousands mark",
        ),
        faults.renames(D_TRANS, "amount", "amount_eur"),
        faults.formats(D_TRANS, "amount", "EUR %.2f"),
        faults.omits(D_TRANS, "country"),
        faults.arrives_null("amount"),
        faults.arrives_as_text("weight_kg", "kg {}"),
        faults.arrives_unknown("status", "delivered"),
        faults.arrives_renamed("country", "country_code"),
        faults.arrives_without("weight_kg"),
        faults.DUPLICATE_LOAD,
        faults.TRUNCATED_LOAD,
        edit(B_CLEAN, "wrong_filter", "'paid', 'shipped'", "'paid'", "drops the shipped orders"),
        edit(B_CLEAN, "wrong_filter", "'paid'", "'paid', 'cancelled'", "keeps cancelled orders"),
        faults.renames(B_CLEAN, "amount", "raw_amount"),
        faults.formats(B_CLEAN, "order_id", "ORD-%d"),
        edit(C_FILTER, "wrong_filter", ", 'express'", "", "drops the express deliveries"),
        edit(C_FILTER, "wrong_filter", "'express'", "'pickup'", "keeps pickups, and not express"),
        faults.omits(C_FILTER, "delivery"),
        faults.formats(C_FILTER, "order_id", "#%d"),
        edit(E_ENRICH, "wrong_formula", "10, 0", "0, 10", "surcharges the wrong deliveries"),
        edit(E_ENRICH, "wrong_unit", "* 2", "* 200", "charges for weight in cents, not euros"),
        faults.renames(E_ENRICH, "shipping", "shipping_fee"),
        faults.formats(E_ENRICH, "shipping", "EUR %d"),
        edit(F_MERGE, "inner_join", "LEFT JOIN", "JOIN", "drops orders that have no shipping"),
        edit(F_MERGE, "wrong_formula", "amount +", "amount -", "subtracts the shipping"),
        faults.renames(F_MERGE, "total", "order_total"),
        faults.formats(F_MERGE, "total", "%.2f EUR"),
    ),
)
