"""Reads the suspects' contracts, the likeliest first, and tests many nodes in each query."""

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents import log
from pipeline_debug_env.agents.actions import Steps, act, offers, submit_node
from pipeline_debug_env.agents.solver.checks import breaches_query
from pipeline_debug_env.agents.solver.evidence import Evidence
from pipeline_debug_env.dag.pipeline import Node, Pipeline, Row, Table
from pipeline_debug_env.dag.runner import Run

_NODES_PER_QUERY = 30


def solver(opening: Json) -> Script:
    """Yields actions that find the root cause, and is sent the observation of each.

    Args:
        opening: The reset's observation, as a dict.
    """
    evidence = Evidence(opening)
    root = yield from find_root(opening, evidence)
    contract = evidence.contracts.get(root)
    yield from submit_node(opening, root, contract.sql() if contract and contract.inputs else None)


def find_root(opening: Json, evidence: Evidence) -> Steps[str]:
    suspects = _likeliest_first(opening)
    # One action is kept for the submission.
    actions_left = opening["max_actions"] - 1
    while True:
        unread = evidence.unread(suspects)
        batch = unread[: max(0, min(_NODES_PER_QUERY, actions_left - 1))]
        for node in batch:
            evidence.note((yield act("inspect_node", node)))
        actions_left -= len(batch) + 1
        if actions_left >= 0:
            yield from _test(opening, evidence)
        sure, possible = evidence.root_candidates(suspects)
        if sure or not batch:
            return (sure or possible or unread or evidence.crashed or suspects)[0]


def _likeliest_first(opening: Json) -> list[str]:
    suspects = log.suspects(opening)
    graph, output = opening["graph"], opening["current_node"]
    segments = log.failing_segments(opening["error_log"])
    if len(segments) == 1:
        shared = log.feeding(graph, output, None)
        suspects.sort(key=lambda node: node in shared)
    # Segments can affect each other, so the other feeds come last and are not ruled out.
    for segment in segments:
        suspects += reversed(log.feeding(graph, output, segment))
    if segments:
        suspects += graph
    return list(dict.fromkeys(suspects))


def _test(opening: Json, evidence: Evidence) -> Steps[None]:
    untested = evidence.take_untested()
    if not untested:
        return
    sql = breaches_query(untested)
    if offers(opening, "run_query"):
        result = (yield {"action_type": "run_query", "sql": sql})["query_result"]
        rows = result["rows"] if result else []
    else:
        rows = _query_samples(evidence, sql)
    for node, names in rows:
        evidence.breaches[node] = set(names.split())


def _query_samples(evidence: Evidence, sql: str) -> list[Row]:
    """A starter has no `run_query`, but its samples hold every row."""
    samples = {
        node: Table(tuple(view["sample"]["columns"]), view["sample"]["rows"])
        for node, view in evidence.views.items()
        if view["sample"]
    }
    with Run(Pipeline(Node(name, "", ()) for name in samples), samples) as copy:
        return copy.query(sql)
