"""The `text` of observations: all that a language model needs to read."""

from collections.abc import Iterable, Mapping

import orjson

from dataops_core.schemas import Json
from pipeline_debug_env.dag.pipeline import Incident, Node, Pipeline

MAX_BRIEF_CHARS = 12_000

RULES = (
    "You are on call for a data pipeline, and today's run went wrong. Each node is a source of "
    "rows or one SQLite SELECT over its parents, and has a contract: what its rows must be, given "
    "its inputs, and the columns that it declares. The root cause is the one node behind this "
    "incident that breaks its contract while its inputs keep theirs. The node where an error "
    "shows may only be passing on what it was given, and a failing test may have nothing to do "
    "with the incident. In a contract, a bare column name in a formula is the input's column, "
    "the steps of a formula apply from left to right, and nothing is rounded. A node whose "
    "columns are enforced crashes on rows that do not fit them; any other lets such rows through."
)
WAREHOUSE_RULES = (
    "A sample shows only a few rows, and a fault can be older than the history that is kept."
)
REPAIR_RULES = (
    "The fault is in one node's SQL. Find that node and submit SQL that keeps its contract. It "
    "may read any node that is not downstream of it. The pipeline is then rerun on rows that you "
    "have not seen, and must give the right output."
)


def brief(rules: str, incident: Incident, first_view: str) -> str:
    before = f"{rules}\n\nError log:\n{incident.error_log}"
    after = f"You are at {incident.pipeline.output}.\n{first_view}"
    parents = {node.name: node.parents for node in incident.pipeline}
    for draw in (named_graph, numbered_graph):
        whole = f"{before}\n\n{draw(parents)}\n\n{after}"
        if len(whole) < MAX_BRIEF_CHARS:
            return whole
    too_many = f"The graph has {len(incident.pipeline)} nodes. Each names its parents when visited."
    return f"{before}\n\n{too_many}\n\n{after}"


def named_graph(graph: Mapping[str, Iterable[str]]) -> str:
    lines = (f"{name} <- {', '.join(sorted(graph[name])) or '(source)'}" for name in sorted(graph))
    return "\n".join(["Graph (node <- its parents):", *lines])


def numbered_graph(graph: Mapping[str, Iterable[str]]) -> str:
    """Spells each name once, which halves the length."""
    numbers = {name: str(number) for number, name in enumerate(sorted(graph), 1)}
    lines = []
    for name, number in numbers.items():
        parents = ",".join(numbers[parent] for parent in sorted(graph[name]))
        lines.append(f"{number} {name}<-{parents}" if parents else f"{number} {name}")
    return "\n".join(["Graph (number, node<-its parents' numbers; actions take names):", *lines])


def definition(pipeline: Pipeline, name: str) -> str:
    node = pipeline[name]
    return (
        f"Type: {pipeline.node_type(name)}. Parents: {', '.join(sorted(node.parents)) or 'none'}. "
        f"Children: {', '.join(sorted(pipeline.children[name])) or 'none'}.\n"
        f"Contract: {node.contract}" + (f"\nSQL:\n{node.sql}" if node.sql else "")
    )


def view(pipeline: Pipeline, name: str, facts: Json) -> str:
    lines = [definition(pipeline, name), _declared(pipeline[name])]
    if facts["error"]:
        lines.append(f"Not built: {facts['error']}")
    else:
        sample = facts["sample"]
        some = f"{len(sample['rows'])} of them" if sample["cut"] else "all of them"
        lines.append(f"Rows: {facts['row_count']}. Here are {some}:\n{rows(sample)}")
    lines.extend(map(test_line, facts["tests"]))
    return "\n".join(lines)


def rows(table: Json) -> str:
    """As JSON, so that 7, "7" and " 7" look different."""
    return b"\n".join(map(orjson.dumps, [table["columns"], *table["rows"]])).decode()


def schema(node: Node, facts: Json) -> str:
    if facts["error"]:
        return f"{_declared(node)}\nNot built: {facts['error']}"
    lines = (
        f"- {column['name']} {column['type']}: {column['nulls']} null, "
        f"{column['distinct']} distinct"
        for column in facts["actual"]
    )
    return "\n".join([_declared(node), f"Actual columns, over {facts['row_count']} rows:", *lines])


def history(past: Json) -> str:
    lines = ["Changes, newest first:" if past["changes"] else "No recent changes."]
    for change in past["changes"]:
        lines.append(f"{change['date']} {change['message']}\n{change['diff']}".rstrip())
    lines.append("Runs, newest first:" if past["runs"] else "No recorded runs.")
    for run in past["runs"]:
        figures = [] if run["row_count"] is None else [f"{run['row_count']} rows"]
        figures.extend(f"mean {column} {mean}" for column, mean in run["means"].items())
        lines.append(", ".join([f"{run['date']} {run['status']}", *figures]))
    return "\n".join(lines)


def _declared(node: Node) -> str:
    columns = [f"{c.name} {c.type}{' NOT NULL' if c.required else ''}" for c in node.columns]
    return f"Declared columns{' (enforced)' if node.enforced else ''}: {', '.join(columns)}"


def test_line(test: Json) -> str:
    failures = test["failures"]
    result = {None: "did not run", 0: "passed"}.get(failures) or f"failed, rows: {failures}"
    return f"Test {test['name']}: {result}" + (f" ({test['note']})" if test["note"] else "")
