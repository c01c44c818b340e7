"""The actions of the training workload: 15 steps that look, query, edit, slip once and submit.

Each rollout draws its own order and arguments, as a policy's samples do. A script is made from an
episode of its seed, which gives the names of columns and nodes and, for the rollouts that get it
right, the solution.
"""

import random
from contextlib import closing
from functools import cache

from dataops_core.engines.quoting import quote_name

STEPS = 15
SUBMIT = {"action_type": "submit"}


def scripts(catalog, reset, count):
    """One list of actions for each of `count` rollouts. Every other one knows the solution."""
    with closing(catalog.reset(**reset)) as episode:
        solution, opening = episode.solution(), episode.opening().observation
        offered = episode.setup.actions
    if "edit_model" in offered or "run_query" in offered:
        budget = len(opening["graph"]) + 1
        with closing(catalog.reset(**reset, max_actions=budget)) as episode:
            graph = Graph(episode, opening)
            policy = dbt if "edit_model" in offered else warehouse
            return _drawn(policy, graph, solution, reset, count)
    return _drawn(dataset if opening.get("tables") else cleaning, opening, solution, reset, count)


def _drawn(policy, seen, solution, reset, count):
    found = []
    for number in range(count):
        rng = random.Random(f"{reset} {number}")
        found.append(policy(rng, seen, solution, right=number % 2 == 0))
        assert len(found[-1]) == STEPS
    return found


def _act(name, **arguments):
    return {"action_type": name, **arguments}


def _shuffled(rng, *actions):
    return rng.sample(actions, len(actions))


def _query(rng, table, columns):
    a, b = (quote_name(rng.choice(columns)) for _ in range(2))
    table, limit = quote_name(table), rng.choice((5, 10, 20, 30, 50))
    forms = (
        f"SELECT {a}, count(*) AS n FROM {table} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {limit}",
        f"SELECT {a}, {b}, count(*) AS n FROM {table} GROUP BY 1, 2 HAVING count(*) > 1"
        f" ORDER BY 3 DESC, 1, 2 LIMIT {limit}",
        f"SELECT count(*), count(DISTINCT {a}), min({b}), max({b}) FROM {table}",
        f"SELECT * FROM {table} WHERE {a} IS NOT NULL ORDER BY {a} DESC, {b} LIMIT {limit}",
        f"SELECT length(CAST({a} AS TEXT)) AS size, count(*) FROM {table} GROUP BY 1 ORDER BY 1",
    )
    return rng.choice(forms)


def _update(rng, table, columns):
    c, table = quote_name(rng.choice(columns)), quote_name(table)
    forms = (
        f"UPDATE {table} SET {c} = squeeze_spaces({c}) WHERE {c} <> squeeze_spaces({c})",
        f"UPDATE {table} SET {c} = trim({c})",
        f"UPDATE {table} SET {c} = lower({c}) WHERE {c} = upper({c}) AND {c} <> lower({c})",
        f"UPDATE {table} SET {c} = '' WHERE lower({c}) IN ('n/a', 'null', 'none', '-', '?')",
        f"UPDATE {table} SET {c} = coalesce(parse_date({c}, '%d/%m/%Y', '%b %d, %Y'), {c})",
        f"UPDATE {table} SET {c} = regexp_replace({c}, '^\"(.*)\"$', '\\1') WHERE {c} LIKE '\"%'",
        f"UPDATE {table} SET {c} = replace({c}, ',', '.') WHERE {c} GLOB '*[0-9],[0-9]*'",
    )
    return rng.choice(forms)


def cleaning(rng, opening, solution, right):
    """2 views, 3 profiles, 3 queries, 3 UPDATEs, 2 single edits, 1 invalid action and a submit."""
    columns, rows = opening["columns"], opening["row_count"]

    def query():
        return _act("run_sql", sql=_query(rng, "records", columns))

    def view(offset):
        return _act("view_rows", offset=offset, limit=rng.choice((10, 20, 20, 50)))

    looks = [view(rng.choice((0, 10))), view(rng.randrange(rows)), query(), query()]
    looks += [_act("profile_column", field_name=name) for name in rng.sample(columns, 3)]
    updates = [_act("run_sql", sql=_update(rng, "records", columns)) for _ in range(3)]
    if right:
        updates[-1] = rng.choice(solution[:-1])
    record = rng.choice(opening["records"])
    column, (first, second) = rng.choice(columns), rng.sample(range(1, rows + 1), 2)
    edits = (
        _act("fix_field", record_id=record["id"], field_name=column, new_value=f"{first}"),
        _act("mark_duplicate", record_id=first, duplicate_of=second),
    )
    slips = (
        _act("profile_column", field_name=f"{column}s"),
        _act("run_sql", sql=f"SELECT {column} FROM record"),
        _act("fix_field", record_id=first, field_name=column),
    )
    later = _shuffled(rng, *updates, *edits, query(), rng.choice(slips))
    return [*_shuffled(rng, *looks), *later, SUBMIT]


def dataset(rng, opening, solution, right):
    """2 views, 2 profiles, 4 queries, a scratch table, a join, 3 writes, 1 invalid, a submit."""
    tables = opening["tables"]
    names = {each["name"]: [column["name"] for column in each["columns"][1:]] for each in tables}
    writable = [each["name"] for each in tables if each["writable"]]

    def sql(write, table):
        return _act("run_sql", sql=write(rng, table, names[table]))

    looks = [sql(_query, rng.choice(list(names))) for _ in range(4)]
    for table in rng.choices(list(names), k=2):
        looks.append(_act("view_rows", table=table, limit=rng.choice((10, 20, 20, 50))))
        looks.append(_act("profile_column", table=table, field_name=rng.choice(names[table])))
    table = rng.choice(writable)
    source, key = quote_name(table), f"lower(trim({quote_name(rng.choice(names[table]))}))"
    scratch = (
        f"CREATE TABLE keys AS SELECT {key} AS k, count(*) AS n FROM {source} GROUP BY 1",
        f"SELECT t.*, n FROM {source} t JOIN keys ON k = {key} ORDER BY n DESC, t.id LIMIT 20",
    )
    writes = [sql(_update, rng.choice(writable)) for _ in range(3)]
    if right:
        writes = [*solution[:-1], *writes][:3]
    slip = _act("run_sql", sql=f"SELECT total_{rng.randrange(9)} FROM {source}")
    joining = [_act("run_sql", sql=each) for each in scratch]
    return [*_shuffled(rng, *looks, slip), *joining, *writes, SUBMIT]


class Graph:
    """A pipeline as its first observation and `inspect_node` show it."""

    def __init__(self, episode, opening):
        self.parents, self.output = opening["graph"], opening["current_node"]
        self.offered = episode.setup.actions
        self.node = cache(lambda name: episode.step(_act("inspect_node", node=name)).observation)

    def walk(self, rng, length):
        """Upstream from the report, and back to a node already seen when a source is reached."""
        path = [self.output]
        while len(path) <= length:
            forks = [name for name in path if self.parents[name]]
            start = path[-1] if self.parents[path[-1]] else rng.choice(forks)
            path.append(rng.choice(self.parents[start]))
        return path[1:]

    def query(self, rng, name):
        columns = [column["name"] for column in self.node(name)["schema_info"]["declared"]]
        return _act("run_query", sql=_query(rng, name, columns or ["id"]))

    def wrong_sql(self, rng, path):
        """A model on the path, with SQL that runs and mends nothing."""
        name = rng.choice([each for each in (self.output, *path) if self.parents[each]])
        sql = f"select distinct * from (\n{self.node(name)['sql']}\n) as t{rng.randrange(1000)}"
        return name, sql

    def slip(self, rng, name):
        slips = (
            _act("inspect_node", node=f"{name}_v2"),
            _act("run_query", sql=f"SELECT total_{rng.randrange(9)} FROM {name}"),
            _act("run_query"),
        )
        return rng.choice(slips)


def _reworded(rng, action):
    """No two samples write a right answer in the same words."""
    return {**action, "sql": f"-- fix {rng.randrange(10**6)}\n{action['sql']}"}


def warehouse(rng, graph, solution, right):
    """5 inspections, 2 schemas, 4 queries, 2 histories, 1 invalid action and a submit."""
    path = graph.walk(rng, 5)
    others = [
        *(_act("check_schema", node=name) for name in rng.sample(path, 2)),
        *(graph.query(rng, name) for name in rng.sample(path, 4)),
        *(_act("view_history", node=name) for name in rng.sample(path, 2)),
        graph.slip(rng, rng.choice(path)),
    ]
    looks = [_act("inspect_node", node=name) for name in path]
    (last,) = solution
    if "submit_fix" in graph.offered:
        node, sql = graph.wrong_sql(rng, path)
        last = _reworded(rng, last) if right else _act("submit_fix", node=node, sql=sql)
    elif not right:
        last = _act("submit_root_cause", node=rng.choice(path))
    return [*looks[:2], *_shuffled(rng, *looks[2:], *others), last]


def dbt(rng, graph, solution, right):
    """4 inspections, 3 queries, a search, a history, 2 edits, 2 test runs, 1 invalid, a submit."""
    path = graph.walk(rng, 4)
    looks = [
        *(_act("inspect_node", node=name) for name in path),
        *(graph.query(rng, name) for name in rng.sample(path, 3)),
        _act("search_code", text=rng.choice(path).split("_")[-1]),
        _act("view_history", **rng.choice(({}, {"node": rng.choice(path)}))),
        graph.slip(rng, rng.choice(path)),
    ]
    wrong = [graph.wrong_sql(rng, path) for _ in range(2)]
    edits = [_act("edit_model", node=node, sql=sql) for node, sql in wrong]
    if right:
        fixes = rng.sample(solution[:-1], min(2, len(solution) - 1))
        edits[-len(fixes) :] = [_reworded(rng, each) for each in fixes]
    tests = _act("run_tests", node=edits[0]["node"]), _act("run_tests")
    return [*_shuffled(rng, *looks), edits[0], tests[0], edits[1], tests[1], SUBMIT]
