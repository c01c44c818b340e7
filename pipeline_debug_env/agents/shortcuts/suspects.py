"""Every shortcut gets for free what the log rules out, so that each is as strong as it can be."""

from dataops_core import seeding
from dataops_core.schemas import Json
from pipeline_debug_env.agents.log import crashed_nodes, failing_segments
from pipeline_debug_env.agents.moves import Steps, act, upstream


def suspects(opening: Json) -> list[str]:
    """The nodes that can have caused the incident, shuffled so that ties fall at random."""
    graph, log = opening["graph"], opening["error_log"]
    crashed, segments = crashed_nodes(log), set(failing_segments(log))
    queue = crashed[:1] or list(graph[opening["current_node"]])
    for node in queue:
        of_segment = [each for each in graph[node] if segments.intersection(each.split("_"))]
        is_union = bool(of_segment) and segments.isdisjoint(node.split("_"))
        queue.extend(
            each for each in (of_segment if is_union else graph[node]) if each not in queue
        )
    seeding.stream("shortcut", opening["text"]).shuffle(queue)
    return queue


def in_build_order(opening: Json, nodes: list[str]) -> list[str]:
    return [node for node in upstream(opening["graph"], *nodes) if node in nodes]


def look_at(opening: Json, action_type: str, nodes: list[str]) -> Steps[dict[str, Json]]:
    """The observations of as many of the nodes as the budget allows."""
    seen = {}
    for node in nodes[: opening["max_actions"] - 1]:
        seen[node] = yield act(action_type, node)
    return seen
