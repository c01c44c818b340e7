"""Every shortcut gets for free what the log rules out, so that each is as strong as it can be."""

from dataops_core import seeding
from dataops_core.schemas import Json
from pipeline_debug_env.agents import log
from pipeline_debug_env.agents.actions import Steps, act


def suspects(opening: Json) -> list[str]:
    """Shuffled, so that ties fall at random. The output is never the cause."""
    nodes = [node for node in log.suspects(opening) if node != opening["current_node"]]
    seeding.stream("shortcut", opening["text"]).shuffle(nodes)
    return nodes or list(opening["parents"])


def look_at(opening: Json, action_type: str, nodes: list[str]) -> Steps[dict[str, Json]]:
    """The observations of as many of the nodes as the budget allows."""
    seen = {}
    for node in nodes[: opening["max_actions"] - 1]:
        seen[node] = yield act(action_type, node)
    return seen
