"""What the error log says about where to look."""

import re

from dataops_core.schemas import Json
from pipeline_debug_env.agents.moves import Graph, upstream


def crashed_nodes(log: str) -> list[str]:
    return re.findall(r"ERROR in model `(\w+)`", log)


def failing_segments(log: str) -> list[str]:
    """The markets, clinics or the like whose figures do not reconcile."""
    return list(dict.fromkeys(re.findall(r"^ +\w+=(\w+)", log, re.MULTILINE)))


def nodes_with_failing_tests(log: str, graph: Graph) -> list[str]:
    return named_in("\n".join(line for line in log.splitlines() if " test " in line), graph)


def named_in(text: str, graph: Graph) -> list[str]:
    """The nodes that a text names, in its order."""
    return list(dict.fromkeys(word for word in re.findall(r"\w+", text) if word in graph))


def suspects(opening: Json) -> list[str]:
    """The nodes that reach every crash, or every segment that is off: the nearest first."""
    graph, log, output = opening["graph"], opening["error_log"], opening["current_node"]
    reaches = [upstream(graph, node) for node in crashed_nodes(log)]
    reaches += [feeding(graph, output, segment) for segment in failing_segments(log)]
    nearest_first = reversed(upstream(graph, output))
    return [node for node in nearest_first if all(node in reach for reach in reaches)]


def feeding(graph: Graph, output: str, segment: str | None) -> list[str]:
    """The nodes that one segment's rows come from. With no segment, those past every union."""
    branches = {
        node: [parent for parent in parents if segment in parent.split("_")]
        for node, parents in graph.items()
        if "union" in node
    }
    return upstream({**graph, **branches}, output)
