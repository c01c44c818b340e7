"""A pipeline small enough to check by eye. `paid` should keep only the paid orders."""

from dataops_core import seeding
from pipeline_debug_env.dag.pipeline import (
    CodeChange,
    Column,
    History,
    Incident,
    Node,
    PastRun,
    Pipeline,
    Repair,
    Table,
)
from pipeline_debug_env.dag.runner import Run
from tests.pipeline_debug_env.playing import CATALOG, investigation

RIGHT_SQL = "SELECT id, shop, cents / 100.0 AS amount FROM orders WHERE status = 'paid'"
WRONG_SQL = "SELECT id, shop, cents / 100.0 AS amount FROM orders WHERE status <> 'void'"

ID, SHOP, AMOUNT = Column("id", "INTEGER"), Column("shop", "TEXT"), Column("amount", "REAL", True)
PIPELINE = Pipeline(
    [
        Node("orders", "Orders.", (ID, SHOP, Column("status", "TEXT"), Column("cents", "INTEGER"))),
        Node("paid", "Paid orders.", (ID, SHOP, AMOUNT), ("orders",), WRONG_SQL),
        Node(
            "totals",
            "Totals.",
            (SHOP, AMOUNT),
            ("paid",),
            "SELECT shop, SUM(amount) AS amount FROM paid GROUP BY shop",
        ),
        Node("report", "Report.", (SHOP, AMOUNT), ("totals",), "SELECT * FROM totals", (), True),
    ]
)
COLUMNS = ("id", "shop", "status", "cents")
SEEN = {
    "orders": Table(
        COLUMNS,
        [(1, "a", "paid", 150), (2, "a", "open", 70), (3, "b", "paid", 25), (4, "b", "void", 9)],
    )
}
HISTORY = History(
    (CodeChange("2026-03-01", "Tidy the filter", "- old\n+ new"),),
    (PastRun("2026-03-02", "ok", 3, {"amount": 0.82}),),
)


def unseen(number):
    """The fault hides in the first two loads, which have no open order."""
    rng = seeding.stream("shop", number)
    statuses = ("paid", "void") if number < 2 else ("paid", "void", "open")
    rows = [(n, rng.choice("abc"), rng.choice(statuses), rng.randint(1, 999)) for n in range(30)]
    return {"orders": Table(COLUMNS, rows)}


def repair_episode():
    incident = Incident(PIPELINE, "The report is too high.", "paid", "wrong_filter", "It is.")
    with Run(PIPELINE, SEEN) as run:
        snapshot = run.snapshot()
    setup = CATALOG.prepare({"task_id": "pipeline_repair", "seed": 0})
    histories = dict.fromkeys(PIPELINE.nodes, HISTORY)
    return investigation(setup, incident, snapshot, histories, Repair(RIGHT_SQL, unseen))
