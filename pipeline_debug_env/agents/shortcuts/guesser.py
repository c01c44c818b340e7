"""A guesser trained on node names, SQL words and the log's wording. It reads no contract or row.

It is a softmax over an episode's suspects, with one weight for each feature of a node.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import orjson

from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import Steps, submit_node
from pipeline_debug_env.agents.log import crashed_nodes, failing_segments, nodes_with_failing_tests
from pipeline_debug_env.agents.shortcuts.suspects import look_at, suspects

WEIGHTS_FILE = Path(__file__).with_name("guesser_weights.json")

Features = dict[str, list[str]]
Weights = Mapping[str, float]

_EPOCHS = 8
_MIN_EPISODES = 8


def trained_guesser(opening: Json) -> Script:
    features = yield from gather(opening)
    yield from submit_node(opening, guess(read_weights(WEIGHTS_FILE), features))


@cache
def read_weights(file: Path) -> Weights:
    weights: Weights = orjson.loads(file.read_bytes())["weights"]
    return weights


def gather(opening: Json) -> Steps[Features]:
    """Each suspect's features, with the SQL of as many as the budget allows."""
    graph, log = opening["graph"], opening["error_log"]
    nodes = suspects(opening)
    views = yield from look_at(opening, "inspect_node", [node for node in nodes if graph[node]])
    crashed, failing = crashed_nodes(log), nodes_with_failing_tests(log, graph)
    segments = failing_segments(log)
    error = re.search(r"(?:ERROR in model `\w+`:|Reconciliation) (\w+)", log)
    wording = (error[1] if error else "", f"{min(len(segments), 2)} segments are off")
    log_words = set(re.findall(r"[a-z]+", log))
    features = {}
    for node in nodes:
        layer, *words = node.split("_")
        marks = [
            f"layer {layer}",
            f"crashed {node in crashed}",
            f"feeds a crash {any(node in graph[each] for each in crashed)}",
            f"fails a test {node in failing}",
            f"feeds a failing test {any(node in graph[each] for each in failing)}",
            f"of a failing segment {any(word in segments for word in words)}",
            f"words in the log {sum(word in log_words for word in words)}",
        ]
        sql = re.findall(r"[a-z]+|\d[\d.]*|[^\w\s]", views[node]["sql"]) if node in views else []
        found = [
            *marks,
            *(f"{mark} when {word}" for mark in marks for word in wording),
            *(f"name {word}" for word in words),
            *(f"sql {word}" for word in sql),
            *(f"sql {first} {second}" for first, second in pairwise(sql)),
        ]
        features[node] = list(dict.fromkeys(found))
    return features


def guess(weights: Weights, features: Features) -> str:
    return max(features, key=lambda node: _score(weights, features[node]))


def train(
    examples: Sequence[tuple[Features, str]], learning_rate: float = 0.1, decay: float = 0.02
) -> dict[str, float]:
    """Fit weights, by AdaGrad, to episodes whose root is known."""
    episodes = Counter(
        name
        for features, _ in examples
        for name in dict.fromkeys(name for names in features.values() for name in names)
    )
    weights = {name: 0.0 for name, count in episodes.items() if count >= _MIN_EPISODES}
    squares = dict.fromkeys(weights, 1.0)
    rng = seeding.stream("guesser")
    for _ in range(_EPOCHS):
        for features, root in rng.sample(examples, len(examples)):
            for name, slope in _gradient(weights, features, root).items():
                slope -= decay * weights[name]
                squares[name] += slope * slope
                weights[name] += learning_rate * slope / math.sqrt(squares[name])
    return {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= 0.02}


def _gradient(weights: Weights, features: Features, root: str) -> dict[str, float]:
    odds = {node: math.exp(_score(weights, names)) for node, names in features.items()}
    total = math.fsum(odds.values())
    gradient: dict[str, float] = {}
    for node, names in features.items():
        error = (node == root) - odds[node] / total
        for name in names:
            if name in weights:
                gradient[name] = gradient.get(name, 0.0) + error
    return gradient


def _score(weights: Weights, names: list[str]) -> float:
    return math.fsum(weights.get(name, 0.0) for name in names)
