"""What the error log says about where to look."""

import re

from pipeline_debug_env.agents.moves import Graph


def crashed_nodes(log: str) -> list[str]:
    return re.findall(r"ERROR in model `(\w+)`", log)


def failing_segments(log: str) -> list[str]:
    """The markets, plants or the like whose figures do not reconcile."""
    return list(dict.fromkeys(re.findall(r"^\s+\w+=(\w+)", log, re.MULTILINE)))


def nodes_with_failing_tests(log: str, graph: Graph) -> list[str]:
    return named_in("\n".join(line for line in log.splitlines() if " test " in line), graph)


def named_in(text: str, graph: Graph) -> list[str]:
    """The nodes that a text names, in its order."""
    return list(dict.fromkeys(word for word in re.findall(r"\w+", text) if word in graph))
