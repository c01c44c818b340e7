"""Shortcuts that follow one rule of thumb."""

from statistics import median

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import offers, submit_node, upstream
from pipeline_debug_env.agents.log import named_in, nodes_with_failing_tests
from pipeline_debug_env.agents.shortcuts.suspects import look_at, suspects

# A figure has drifted when it is this many times further from its past median than is usual.
_DRIFT = 4


def a_source(opening: Json) -> Script:
    yield from submit_node(
        opening, min(suspects(opening), key=lambda node: len(opening["graph"][node]))
    )


def parent_of_output(opening: Json) -> Script:
    parents = [node for node in suspects(opening) if node in opening["parents"]]
    yield from submit_node(opening, (parents or opening["parents"])[0])


def best_connected(opening: Json) -> Script:
    graph = opening["graph"]

    def edges(node: str) -> int:
        return len(graph[node]) + sum(node in parents for parents in graph.values())

    yield from submit_node(opening, max(suspects(opening), key=edges))


def longest_sql(opening: Json) -> Script:
    nodes = suspects(opening)
    views = yield from look_at(opening, "inspect_node", [n for n in nodes if opening["graph"][n]])
    longest = max(views, key=lambda node: len(views[node]["sql"]), default=nodes[0])
    yield from submit_node(opening, longest)


def latest_change(opening: Json) -> Script:
    nodes = suspects(opening)
    seen = yield from look_at(opening, "view_history", _with_history(opening, nodes))
    dates = {
        node: max((change["date"] for change in view["history"]["changes"]), default="")
        for node, view in seen.items()
    }
    yield from submit_node(opening, max(dates, key=dates.__getitem__, default=nodes[0]))


def first_failing_test(opening: Json) -> Script:
    """The one furthest upstream."""
    nodes = suspects(opening)
    failing = nodes_with_failing_tests(opening["error_log"], opening["graph"])
    ordered = [n for n in upstream(opening["graph"], *nodes) if n in nodes and n in failing]
    yield from submit_node(opening, (ordered or nodes)[0])


def named_in_log(opening: Json) -> Script:
    """The first but for the output, which is never the cause."""
    nodes = suspects(opening)
    named = [node for node in named_in(opening["error_log"], opening["graph"]) if node in nodes]
    yield from submit_node(opening, (named or nodes)[0])


def first_drift(opening: Json) -> Script:
    """Of the nodes that drift while their parents do not, the one that drifts most."""
    nodes = suspects(opening)
    seen = yield from look_at(opening, "view_history", _with_history(opening, nodes))
    drifts = {node: _drift(view["history"]["runs"]) for node, view in seen.items()}
    firsts = [
        node
        for node in drifts
        if all(drifts.get(parent, 0) < _DRIFT for parent in opening["graph"][node])
    ]
    yield from submit_node(opening, max(firsts, key=drifts.__getitem__, default=nodes[0]))


def _with_history(opening: Json, nodes: list[str]) -> list[str]:
    return nodes if offers(opening, "view_history") else []


def _drift(runs: list[Json]) -> float:
    """How far today's most unusual figure is from its past, in typical deviations."""
    figures = [
        {"": run["row_count"], **run["means"]} for run in runs if run["row_count"] is not None
    ]
    drift = 0.0
    for name, today in figures[0].items() if figures else ():
        past = [each[name] for each in figures[1:] if name in each]
        if past:
            usual = median(past)
            spread = median(abs(value - usual) for value in past) + 0.005 * abs(usual) + 1e-9
            drift = max(drift, abs(today - usual) / spread)
    return drift
