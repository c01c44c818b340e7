"""A data set small enough to read: two wrong prices, and a lost order."""

from dataclasses import dataclass

from data_cleaning_env.play.datasets.statements import rewrite
from data_cleaning_env.records.dataset import (
    ID,
    Assessment,
    Column,
    DatasetInstance,
    DataTable,
    Tally,
)
from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.factory import dataset_task
from dataops_core.catalog import Catalog

PRODUCTS = DataTable(
    "products",
    (Column("sku", "TEXT"), Column("price", "REAL", "in euros")),
    [("tea", 2.5), ("jam", 4.0), ("oil", 7.25)],
    description="The price list.",
    indexes=(("sku",),),
)
ORDERS = DataTable(
    "orders",
    (ID, Column("sku", "TEXT"), Column("units", "INTEGER"), Column("price", "REAL")),
    [(1, "tea", 3, 250.0), (2, "jam", 1, 4.0), (3, "oil", None, 725.0)],
    writable=True,
)
LINKS = DataTable(
    "links",
    (ID, Column("name", "TEXT"), Column("sku", "TEXT")),
    [(1, "Green tea", None), (2, "Olive oil", None)],
    writable=True,
    editable=("sku",),
)
TRUTH = [(1, "tea", 3, 2.5), (2, "jam", 1, 4.0), (3, "oil", None, 7.25), (None, "jam", 9, 4.0)]


@dataclass(frozen=True)
class ToyGrader:
    def assess(self, tables):
        now = {row[0]: row for row in tables["orders"]}
        missed = [at for at in (0, 2) if now.get(at + 1) != TRUTH[at]]
        wrong = sum(now.get(at + 1) != ORDERS.rows[at] for at in missed)
        misses = (f"Order {at + 1} costs {TRUTH[at][3]}." for at in missed)
        added = [row[1:] for key, row in now.items() if key > 3]
        found = int(TRUTH[3][1:] in added)
        return Assessment(
            [
                Tally("cents", 2, 2 - len(missed), wrong, 0, "Prices came in cents.", misses),
                Tally("lost", 1, found, len(added) - found),
            ],
            damage=int(now.get(2) != TRUTH[1]),
        )


def generate(setup):
    tables = (PRODUCTS, ORDERS, LINKS)
    return DatasetInstance(tables, "Mend the orders.", ToyGrader(), rewrite(ORDERS, TRUTH))


TASK = dataset_task(
    id="toy_shop",
    name="Shop",
    difficulty="easy",
    description="Mend orders.",
    max_actions=200,
    generate=generate,
)
CATALOG = Catalog([SPEC], [TASK])


def start(**reset):
    return CATALOG.reset(task_id=TASK.id, seed=0, **reset)


def sql(episode, statement):
    return episode.step({"action_type": "run_sql", "sql": statement})


def rows(episode, statement):
    step = sql(episode, statement)
    assert not step.was_invalid, step.observation["text"]
    return (step.observation["query_result"] or {}).get("rows")
