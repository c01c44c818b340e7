"""A guesser trained on which SQL operators stand beside which words of a contract.

Contracts paraphrase their SQL, so "on or before" beside `<` gives a fault away. It reads no row.
"""

import re
from itertools import product
from pathlib import Path

import apsw

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import Steps, submit_node
from pipeline_debug_env.agents.log import crashed_nodes
from pipeline_debug_env.agents.shortcuts.guesser import Features, guess, read_weights
from pipeline_debug_env.agents.shortcuts.suspects import look_at, suspects

WEIGHTS_FILE = Path(__file__).with_name("pair_guesser_weights.json")

_NAMES_AND_VALUES = re.compile(r"`[^`]*`|'[^']*'")
_TOKEN = re.compile(r"\w+\(?|[<>=!]+|[-+*/]")


def pair_guesser(opening: Json) -> Script:
    features = yield from gather(opening)
    yield from submit_node(opening, guess(read_weights(WEIGHTS_FILE), features))


def gather(opening: Json) -> Steps[Features]:
    """The features of as many suspects as the budget allows."""
    graph, nodes = opening["graph"], suspects(opening)
    views = yield from look_at(opening, "inspect_node", [node for node in nodes if graph[node]])
    crashed = crashed_nodes(opening["error_log"])
    features = {}
    for node in nodes:
        feeds_a_crash = any(node in graph[each] for each in crashed)
        features[node] = [f"source {not graph[node]}, feeds a crash {feeds_a_crash}"]
        if node in views:
            features[node] += _pairs(views[node]["node_description"], views[node]["sql"])
    return features


def _pairs(contract: str, sql: str) -> list[str]:
    """Each contract line's words, with the operators of the SQL line that shares most names."""
    sql_lines = [(set(re.findall(r"\w+", line)), _operators(line)) for line in sql.splitlines()]
    pairs: set[str] = set()
    # The first line is the model's purpose, in the words of its business.
    for line in contract.splitlines()[1:]:
        names = set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", line))))
        _, operators = max(sql_lines, key=lambda each: (len(each[0] & names), len(each[1])))
        words = re.findall(r"[a-z]+", _NAMES_AND_VALUES.sub("", line).lower())
        pairs.update(map(" & ".join, product(words, operators or ["none"])))
    return sorted(pairs)


def _operators(sql: str) -> set[str]:
    """Symbols, keywords and functions, as opposed to names and values."""
    tokens = _TOKEN.findall(_NAMES_AND_VALUES.sub("", sql))
    return {each for each in tokens if not each[-1].isalnum() or each.upper() in apsw.keywords}
