"""The pipeline of `task_3`: stores' sales and refunds, on two long paths, with a decoy."""

from random import Random

from pipeline_debug_env.dag.pipeline import Row, Table
from pipeline_debug_env.tasks.starters import faults
from pipeline_debug_env.tasks.starters.faults import edit
from pipeline_debug_env.tasks.starters.models import (
    SOURCE,
    StarterColumn,
    StarterModel,
    at_most,
    never_null,
)
from pipeline_debug_env.tasks.starters.starter import Starter

_RECEIPTS = 14
_STORES = ("bath", "derby", "leeds", "york")
_KINDS = ("sale", "online_sale", "refund")
_RECEIPT_FIELDS = (
    StarterColumn("receipt_id", "INTEGER"),
    StarterColumn("store", "TEXT", "`store`, in upper case", "UPPER(store)"),
    StarterColumn("quantity", "INTEGER"),
    StarterColumn("unit_pence", "INTEGER"),
)
_IN_POUNDS = "`quantity`, times `unit_pence`, divided by 100"

A_SOURCE = StarterModel(
    SOURCE,
    (
        "Receipts, as the tills export them.",
        "Grain: one row per `receipt_id`.",
        f"Completeness: the sender's manifest counts {_RECEIPTS} distinct `receipt_id`.",
    ),
    (
        StarterColumn("receipt_id", "INTEGER", "integer, required"),
        StarterColumn("store", "TEXT", f"text, required, one of {_STORES}"),
        StarterColumn("kind", "TEXT", f"text, required, one of {_KINDS}"),
        StarterColumn("quantity", "INTEGER", "integer, required, from 1 to 5"),
        StarterColumn("unit_pence", "INTEGER", "integer, required, from 1000 to 9000"),
    ),
)
B_CLEAN = StarterModel(
    "B_clean",
    (
        "The receipts of sales.",
        f"Input: `{SOURCE}`.",
        "Keep: rows where `kind` is one of ('sale', 'online_sale').",
    ),
    _RECEIPT_FIELDS,
    (SOURCE,),
    (f"FROM {SOURCE}", "WHERE kind IN ('sale', 'online_sale')"),
)
C_FILTER = StarterModel(
    "C_filter",
    ("The receipts of refunds.", f"Input: `{SOURCE}`.", "Keep: rows where `kind` is 'refund'."),
    _RECEIPT_FIELDS,
    (SOURCE,),
    (f"FROM {SOURCE}", "WHERE kind = 'refund'"),
)
D_TRANS = StarterModel(
    "D_trans",
    ("Each sale's amount, in pounds.", "Input: `B_clean`."),
    (
        StarterColumn("receipt_id", "INTEGER"),
        StarterColumn("store", "TEXT"),
        StarterColumn("amount", "REAL", _IN_POUNDS, "quantity * unit_pence / 100.0"),
    ),
    ("B_clean",),
    ("FROM B_clean",),
)
E_ENRICH = StarterModel(
    "E_enrich",
    ("What each refund pays out, in pounds, after a handling fee.", "Input: `C_filter`."),
    (
        StarterColumn("receipt_id", "INTEGER"),
        StarterColumn("store", "TEXT"),
        StarterColumn(
            "payout", "REAL", f"{_IN_POUNDS}, minus 3", "quantity * unit_pence / 100.0 - 3"
        ),
    ),
    ("C_filter",),
    ("FROM C_filter",),
)
_BY_STORE = ("Grain: one row per `store`.", "Rows are grouped by the grain.")
F_SALES = StarterModel(
    "F_sales",
    ("Each store's sales.", "Input: `D_trans`.", *_BY_STORE),
    (
        StarterColumn("store", "TEXT"),
        StarterColumn("receipts", "INTEGER", "the number of rows", "COUNT(*)"),
        StarterColumn("sales", "REAL", "the sum of `amount`", "SUM(amount)"),
    ),
    ("D_trans",),
    ("FROM D_trans", "GROUP BY store"),
)
G_REFUNDS = StarterModel(
    "G_refunds",
    ("Each store's refunds.", "Input: `E_enrich`.", *_BY_STORE),
    (
        StarterColumn("store", "TEXT"),
        StarterColumn("refunds", "REAL", "the sum of `payout`", "SUM(payout)"),
    ),
    ("E_enrich",),
    ("FROM E_enrich", "GROUP BY store"),
)
H_MERGE = StarterModel(
    "H_merge",
    (
        "Each store's sales, less its refunds.",
        "Input: `F_sales`.",
        "Match: `G_refunds` on `store` = `store`; rows with no match are kept.",
    ),
    (
        StarterColumn("store", "TEXT"),
        StarterColumn("receipts", "INTEGER"),
        StarterColumn(
            "net_sales",
            "REAL",
            "`sales`, minus `G_refunds.refunds` (0 if missing)",
            "sales - COALESCE(refunds, 0)",
        ),
    ),
    ("F_sales", "G_refunds"),
    ("FROM F_sales", "LEFT JOIN G_refunds USING (store)"),
)
OUTPUT = StarterModel(
    "output",
    ("The stores' daily report, in pounds.", "Input: `H_merge`."),
    (
        StarterColumn("store", "TEXT"),
        StarterColumn("receipts", "INTEGER"),
        StarterColumn("net_sales", "REAL"),
    ),
    ("H_merge",),
    ("FROM H_merge",),
    (never_null("output", "store"),),
)


def _draw_rows(rng: Random) -> Table:
    first_id = rng.randrange(10_000, 90_000)
    rows: list[Row] = [
        (
            first_id + n,
            rng.choice(_STORES),
            rng.choice(_KINDS),
            rng.randint(1, 5),
            rng.randrange(1000, 9001, 25),
        )
        for n in range(_RECEIPTS)
    ]
    return Table(tuple(field.name for field in A_SOURCE.fields), rows)


STORES = Starter(
    models=(A_SOURCE, B_CLEAN, C_FILTER, D_TRANS, E_ENRICH, F_SALES, G_REFUNDS, H_MERGE, OUTPUT),
    draw_rows=_draw_rows,
    figure="net_sales",
    faults=(
        faults.DUPLICATE_LOAD,
        faults.TRUNCATED_LOAD,
        faults.arrives_null("quantity"),
        faults.arrives_as_text("unit_pence", "{:,}"),
        faults.arrives_unknown("kind", "phone_sale"),
        faults.arrives_renamed("quantity", "qty"),
        faults.arrives_without("store"),
        edit(B_CLEAN, "wrong_filter", ", 'online_sale'", "", "drops the online sales"),
        edit(B_CLEAN, "wrong_filter", "'sale'", "'sale', 'refund'", "counts refunds as sales"),
        faults.formats(B_CLEAN, "unit_pence", "%,d"),
        faults.omits(B_CLEAN, "quantity"),
        edit(C_FILTER, "wrong_filter", "= 'refund'", "<> 'sale'", "counts online sales as refunds"),
        edit(C_FILTER, "key_mismatch", "UPPER", "LOWER", "gives stores in lower case"),
        faults.formats(C_FILTER, "unit_pence", "%,d"),
        faults.renames(C_FILTER, "quantity", "items"),
        edit(D_TRANS, "integer_division", "100.0", "100", "divides integers, and loses the pence"),
        edit(D_TRANS, "wrong_unit", " / 100.0", " * 1.0", "gives pence for pounds"),
        faults.formats(D_TRANS, "amount", "GBP %.2f"),
        faults.renames(D_TRANS, "amount", "amount_gbp"),
        edit(E_ENRICH, "wrong_formula", "- 3", "+ 3", "adds the fee that it should take off"),
        edit(E_ENRICH, "wrong_formula", "quantity * ", "", "refunds one item of each receipt"),
        faults.formats(E_ENRICH, "payout", "GBP %.2f"),
        faults.omits(E_ENRICH, "store"),
        edit(F_SALES, "wrong_grain", "BY store", "BY store, receipt_id", "has a row per receipt"),
        edit(F_SALES, "wrong_formula", "SUM", "AVG", "averages the amounts that it should add"),
        faults.formats(F_SALES, "receipts", "%d receipts"),
        faults.renames(F_SALES, "sales", "gross_sales"),
        edit(G_REFUNDS, "wrong_grain", "BY store", "BY receipt_id", "has a row per receipt"),
        edit(G_REFUNDS, "wrong_formula", "SUM", "MAX", "counts a store's largest refund only"),
        faults.formats(G_REFUNDS, "refunds", "GBP %.2f"),
        faults.renames(G_REFUNDS, "refunds", "refunded"),
        edit(H_MERGE, "inner_join", "LEFT JOIN", "JOIN", "drops stores that have no refunds"),
        edit(H_MERGE, "wrong_formula", "sales - ", "sales + ", "adds the refunds to the sales"),
        faults.formats(H_MERGE, "net_sales", "%.2f GBP"),
        faults.omits(H_MERGE, "receipts"),
    ),
    decoys={
        name: at_most(name, column, limit)
        for name, column, limit in (
            ("F_sales", "sales", 250),
            ("B_clean", "quantity", 3),
            ("C_filter", "quantity", 2),
            ("D_trans", "amount", 200),
            ("E_enrich", "payout", 100),
            ("G_refunds", "refunds", 150),
            ("H_merge", "net_sales", 100),
        )
    },
)
