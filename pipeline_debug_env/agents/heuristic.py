"""Walks upstream from the output, comparing each node with its parents. It reads no contract."""

from dataclasses import dataclass

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import Steps, act, submit_node


@dataclass(frozen=True)
class _NodeSummary:
    row_count: int
    types: dict[str, str]
    # Columns other than those declared, nulls where none may be, or a row that stands twice.
    malformed: bool


def heuristic(opening: Json) -> Script:
    graph = opening["graph"]
    looks: dict[str, _NodeSummary] = {}
    queue = [opening["current_node"]]
    for node in queue:
        if 2 * len(looks) + 3 > opening["max_actions"]:
            break
        looks[node] = yield from _look_at(node)
        queue.extend(parent for parent in graph[node] if parent not in queue)

    def suspicion(node: str) -> tuple[bool, ...]:
        return _differences(looks[node], [looks[each] for each in graph[node] if each in looks])

    # Of equals, the one furthest upstream.
    yield from submit_node(opening, max(reversed(looks), key=suspicion, default=queue[0]))


def _look_at(node: str) -> Steps[_NodeSummary]:
    view = yield act("inspect_node", node)
    if view["row_count"] is None:
        return _NodeSummary(row_count=0, types={}, malformed=True)
    schema = (yield act("check_schema", node))["schema_info"]
    actual = {column["name"]: column for column in schema["actual"]}
    rows = [tuple(row) for row in view["sample"]["rows"]]
    fits = all(_fits(column, actual.get(column["name"])) for column in schema["declared"])
    return _NodeSummary(
        row_count=view["row_count"],
        types={column["name"]: column["type"] for column in schema["declared"]},
        malformed=not fits or len(set(rows)) < len(rows),
    )


def _fits(declared: Json, actual: Json | None) -> bool:
    if actual is None or (declared["required"] and actual["nulls"]):
        return False
    found: str = actual["type"]
    wants_text: bool = declared["type"] == "TEXT"
    return found == "NULL" or ("TEXT" in found) == wants_text


def _differences(look: _NodeSummary, parents: list[_NodeSummary]) -> tuple[bool, ...]:
    """The ways in which a node differs from its parents, the gravest first."""
    return (
        look.malformed and not any(parent.malformed for parent in parents),
        any(
            parent.types.get(name, kind) != kind
            for parent in parents
            for name, kind in look.types.items()
        ),
        bool(parents) and all(look.row_count != parent.row_count for parent in parents),
    )
