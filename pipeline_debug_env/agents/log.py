"""What the error log says about where to look."""

import re

from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import Graph, upstream

_GAP = re.compile(r"^ +\w+=(\w+) .*: reported (\S+), ledger (\S+)$", re.MULTILINE)
_SMALL_GAP = 0.1


def crashed_nodes(log: str) -> list[str]:
    return re.findall(r"ERROR in model `(\w+)`", log)


def failing_segments(log: str) -> list[str]:
    """The markets, clinics or the like that are most off, the worst first.

    Small gaps are left out: a window over all segments can spread one segment's fault a little.
    """
    gaps: dict[str, float] = {}
    for segment, *figures in _GAP.findall(log):
        reported, ledger = (0.0 if each == "nothing" else float(each) for each in figures)
        gaps[segment] = gaps.get(segment, 0.0) + abs(reported - ledger)
    worst_first = sorted(gaps, key=gaps.__getitem__, reverse=True)
    return [each for each in worst_first if gaps[each] >= _SMALL_GAP * gaps[worst_first[0]]]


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
