"""A small made-up pack that needs no dbt, and episodes on it with chosen faults."""

import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from dataops_core.engines.duckdb import Results, Table, engine
from dataops_core.sharing import share
from dataops_env.catalog import build_catalog
from pipeline_debug_env import dbt_task
from pipeline_debug_env.tasks.dbt.incident import Checks, Incident, Load
from pipeline_debug_env.tasks.dbt.pack.contents import (
    FORMAT,
    DataTest,
    Figure,
    Mutation,
    Node,
    Splice,
)
from pipeline_debug_env.tasks.dbt.pack.file import Project, open_pack, write_pack
from pipeline_debug_env.tasks.dbt.planting import as_fault
from pipeline_debug_env.tasks.dbt.play.actions import PLAYBOOK_ACTIONS
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode
from pipeline_debug_env.tasks.dbt.play.instance import Instance

TASK_ID = "dbt:shop"

# Every name in the hidden load holds HIDDEN, and every id there begins with 7700.
VISIBLE = {
    "raw_customers": """from (values (1, 'Asha', 'north'), (2, 'Ravi', 'south'), (3, 'Mira', null),
        (4, 'Noor', 'north')) t(id, name, region)""",
    "raw_orders": """from (values (1, 1, 'paid', 1010, date '2024-01-05'),
        (2, 1, 'paid', 2520, date '2024-01-09'), (3, 2, 'open', 730, date '2024-02-01'),
        (4, 3, 'paid', 90, date '2024-02-11'), (5, 9, 'paid', 440, date '2024-02-12'),
        (6, 2, 'test', 100, date '2024-03-01'), (7, 2, 'paid', 6160, date '2024-03-02'))
        t(id, customer_id, status, cents, placed_on)""",
    "raw_notes": "select 'Closed on Sundays' as note",
}
HIDDEN = {
    "raw_customers": """from (values (77001, 'HIDDEN a', 'HIDDEN east'), (77002, 'HIDDEN b', null),
        (77003, 'HIDDEN c', 'HIDDEN west')) t(id, name, region)""",
    "raw_orders": """from (values (77001, 77001, 'paid', 310, date '2023-05-05'),
        (77002, 77001, 'paid', 8820, date '2023-05-07'),
        (77003, 77002, 'paid', 50, date '2023-06-01'),
        (77004, 77009, 'paid', 1270, date '2023-06-02'),
        (77005, 77002, 'test', 5, date '2023-07-01'),
        (77006, 77002, 'open', 990, date '2023-07-09'))
        t(id, customer_id, status, cents, placed_on)""",
    "raw_notes": "select 'HIDDEN note' as note",
}

SQL = {
    "stg_orders": """select
    id as order_id,
    customer_id,
    status,
    cents / 100 as amount,
    placed_on + 30 as due_on
from raw_orders
where status <> 'test'""",
    "stg_customers": """select id as customer_id, upper(name) as name,
    coalesce(raw_customers.region, 'none') as region
from raw_customers""",
    "orders": """select order_id, status, amount, due_on, name, region
from stg_orders
left join stg_customers using (customer_id)""",
    "revenue": """select region, count(*) as orders, sum(amount) as revenue, max(amount) as largest
from orders
where status = 'paid'
group by region""",
    "customers": """select customer_id, name, count(order_id) as order_count
from stg_customers
left join stg_orders using (customer_id)
group by customer_id, name""",
    "any_order": "select order_id, amount from stg_orders limit 1",
}

TESTS = (
    DataTest(
        name="no_test_orders",
        node="stg_orders",
        sql="select count(*)\n\n  from stg_orders where status = 'test'",
    ),
    DataTest(
        name="not_null_revenue_largest",
        node="revenue",
        sql="select count(*) from revenue where largest is null",
    ),
)
FIGURES = tuple(
    Figure(label=label, model=model, sql=f"select {aggregate} from {model}")
    for model, label, aggregate in [
        ("revenue", "total revenue", "sum(revenue)"),
        ("revenue", "largest order", "max(largest)"),
        ("orders", "rows", "count(*)"),
        ("orders", "latest due date", "max(due_on)"),
        ("customers", "first name", "min(name)"),
        ("customers", "orders", "sum(order_count)"),
    ]
)


def mutation(kind, model, old, new, **shows):
    assert SQL[model].count(old) == 1
    start = SQL[model].index(old)
    splices = (Splice(start, start + len(old), new),)
    return Mutation(kind=kind, model=model, splices=splices, **shows)


# Four of one kind, so that a draw which ignored kinds would show.
FAULTS = {
    "unit": mutation("wrong_literal", "stg_orders", "100", "10", figures=(0,)),
    "other unit": mutation("wrong_literal", "stg_orders", "100", "1000", figures=(0,)),
    "due": mutation("wrong_literal", "stg_orders", "30", "3", figures=(3,)),
    "status": mutation("wrong_literal", "revenue", "'paid'", "'open'", figures=(0,)),
    "filter": mutation("no_filter", "stg_orders", "status <> 'test'", "true", failed_tests=(0,)),
    "case": mutation("wrong_function", "stg_customers", "upper", "lower", figures=(4,)),
    "rename": mutation("renamed", "stg_customers", "as region", "as area", failed_model="orders"),
    "typo": mutation("typo", "orders", "due_on", "due_date", failed_model="orders"),
    "join": mutation("wrong_join", "orders", "left join", "inner join", figures=(2,)),
    "sum": mutation("wrong_aggregate", "revenue", "sum(", "avg(", figures=(0,)),
    "max": mutation("wrong_sign", "revenue", "max(", "-max(", figures=(1,)),
    "count": mutation("wrong_count", "customers", "count(order_id)", "count(*)", figures=(5,)),
}

NODES = (
    *(Node(name=name) for name in VISIBLE),
    Node(name="stg_orders", sql=SQL["stg_orders"], columns={"amount": "In Dollars."}),
    Node(
        name="stg_customers",
        sql=SQL["stg_customers"],
        description="One row for each customer.",
        columns={"region": "Where they live."},
    ),
    *(Node(name=name, sql=SQL[name]) for name in ("orders", "revenue", "customers")),
    Node(name="any_order", sql=SQL["any_order"], read_only="it depends on the order of rows"),
)


@cache
def _folder():
    return tempfile.TemporaryDirectory()


@cache
def pack_file(mutations=None, hidden_is_visible=False):
    project = Project(
        format=FORMAT,
        name="shop",
        run_date="2024-03-03",
        nodes=NODES,
        tests=TESTS,
        figures=FIGURES,
        mutations=mutations or tuple(FAULTS.values()),
        loads=2,
        results=Results({}, {}),
    )
    loads = [
        {name: engine().parquet(Table.query(sql, {})) for name, sql in load.items()}
        for load in (VISIBLE, VISIBLE if hidden_is_visible else HIDDEN)
    ]
    path = Path(tempfile.mkdtemp(dir=_folder().name), "shop.pack")
    write_pack(path, project, loads)
    return path


def flag():
    return f"--dbt=shop={pack_file()}"


def task(**pack):
    return dbt_task("shop", pack_file(**pack))


def _instance(path, faults, kind, fields, setup):
    incident = kind(
        open_pack(path),
        (Load(0), Load(1, hidden=True)),
        faults=tuple(as_fault(FAULTS.get(each, each)) for each in faults),
        symptom=Checks(figures=FIGURES),
        figures=FIGURES,
    )
    return Instance(lambda: replace(incident, **fields))


def _start(path, faults, kind, fields, setup):
    return DbtEpisode(setup, share(setup, _instance, path, faults, kind, fields))


def task_with(*faults, path=None, kind=Incident, **fields):
    """Every seed has these faults: names in `FAULTS`, or mutations. `fields` are the incident's."""
    start = partial(_start, path or pack_file(), faults, kind, fields)
    return replace(task(), start=start, actions=PLAYBOOK_ACTIONS)


class Player:
    """Plays through the public actions. Each is a method, which gives the observation."""

    def __init__(self, *faults, reset=None, **fields):
        catalog = build_catalog([task_with(*faults, **fields)])
        self.episode = catalog.reset(task_id=TASK_ID, seed=0, **(reset or {}))
        self.opening = self.episode.opening().observation

    def act(self, action_type, **arguments):
        self.step = self.episode.step({"action_type": action_type, **arguments})
        return self.step.observation

    def valid(self, action_type, **arguments):
        seen = self.act(action_type, **arguments)
        assert not self.step.was_invalid, seen["text"]
        return seen

    def refused(self, action_type, **arguments):
        """The message of an invalid action, which must have changed nothing."""
        before = dict(self.episode.sql), self.episode.state()["visited_nodes"]
        seen = self.act(action_type, **arguments)
        assert self.step.was_invalid, seen["text"]
        assert (self.episode.sql, self.episode.state()["visited_nodes"]) == before
        assert self.step.reward == 0
        return seen["text"]

    def edit(self, node, sql=None):
        """With no SQL, the right one."""
        return self.valid("edit_model", node=node, sql=sql or SQL[node])

    def rows(self, sql):
        return self.valid("run_query", sql=sql)["query_result"]["rows"]

    def grade(self):
        return self.valid("submit")["grade"]
