"""What every agent needs: actions, and readings of the first observation."""

from collections.abc import Generator, Mapping, Sequence
from typing import TypeVar

from dataops_core.agent import Script
from dataops_core.schemas import Json

ResultT = TypeVar("ResultT")
# A part of a script, which ends with a result.
Steps = Generator[Json, Json, ResultT]
Graph = Mapping[str, Sequence[str]]


def act(action_type: str, node: str) -> Json:
    return {"action_type": action_type, "node": node}


def offers(opening: Json, action_type: str) -> bool:
    return f"\n- {action_type}(" in opening["text"]


def submit_node(opening: Json, node: str, sql: str | None = None) -> Script:
    """End the episode on this node. Where a fix is wanted and none is known, any SQL stands in."""
    if not offers(opening, "submit_fix"):
        yield act("submit_root_cause", node)
        return
    if sql is not None:
        yield {**act("submit_fix", node), "sql": sql}
    # A source takes no fix.
    fixable = node if opening["graph"][node] else opening["current_node"]
    yield {**act("submit_fix", fixable), "sql": "SELECT 1"}


def upstream(graph: Graph, *nodes: str) -> list[str]:
    """These nodes and all that they depend on, parents first."""
    ordered: dict[str, None] = {}

    def visit(node: str) -> None:
        if node not in ordered:
            for parent in graph[node]:
                visit(parent)
            ordered[node] = None

    for node in nodes:
        visit(node)
    return list(ordered)
