"""Figures for /metrics. A step adds to plain numbers; Prometheus objects are made when asked."""

import os
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import orjson
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
    SummaryMetricFamily,
)
from prometheus_client.registry import Collector

_BUCKETS = (0.00005, 0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, float("inf"))
_GAUGES = {
    "sessions": "Sessions in memory",
    "episode_memory_bytes": "Episode memory, as counted against its limit",
    "heavy_jobs": "Heavy jobs running or waiting",
}
# A worker that has not written for this long is dead: its counts stand, its gauges do not.
_STALE_SECONDS = 10

# Keyed by a figure's name and its one label's value.
Figures = dict[tuple[str, str], float]


class Metrics:
    def __init__(self, shared_folder: Path | None = None) -> None:
        """Workers of one server add their figures up through files in `shared_folder`."""
        self._shared_folder = shared_folder
        self._figures: Figures = {}
        self._steps = [0] * len(_BUCKETS)
        self._step_seconds = 0.0

    def step(self, started: float) -> None:
        """`started` is by `time.perf_counter`."""
        seconds = time.perf_counter() - started
        self._steps[bisect_left(_BUCKETS, seconds)] += 1
        self._step_seconds += seconds

    def ended(self, task_id: str, outcome: float) -> None:
        self._add("ended", task_id, 1)
        self._add("outcome", task_id, outcome)

    def reset(self, task_id: str) -> None:
        self._add("resets", task_id, 1)

    def error(self, code: str) -> None:
        self._add("errors", code, 1)

    def publish(self, gauges: dict[str, int]) -> None:
        for name, value in gauges.items():
            self._figures[name, ""] = value
        for bucket, count in enumerate(self._steps):
            self._figures["steps", str(bucket)] = count
        self._figures["step_seconds", ""] = self._step_seconds
        if self._shared_folder is not None and self._shared_folder.is_dir():
            draft = self._shared_folder / f"{os.getpid()}.draft"
            with suppress(OSError):  # on a full disk, the last figures stand
                draft.write_bytes(orjson.dumps(list(self._figures.items())))
                draft.replace(draft.with_suffix(".json"))

    def render(self, gauges: dict[str, int]) -> bytes:
        self.publish(gauges)
        registry = CollectorRegistry()
        registry.register(_Report(self._of_all_workers()))
        return generate_latest(registry)

    def _add(self, name: str, label: str, amount: float) -> None:
        self._figures[name, label] = self._figures.get((name, label), 0) + amount

    def _of_all_workers(self) -> Figures:
        if self._shared_folder is None:
            return self._figures
        total: Figures = {}
        for file in self._shared_folder.glob("*.json"):
            alive = time.time() - file.stat().st_mtime < _STALE_SECONDS
            for (name, label), value in orjson.loads(file.read_bytes()):
                if alive or name not in _GAUGES:
                    total[name, label] = total.get((name, label), 0) + value
        return total


class _Report(Collector):
    def __init__(self, figures: Figures) -> None:
        self._figures = figures

    def collect(self) -> Iterator[Metric]:
        for name, meaning in _GAUGES.items():
            yield GaugeMetricFamily(f"dataops_{name}", meaning, self._value(name))
        steps = list(accumulate(self._value("steps", str(n)) for n in range(len(_BUCKETS))))
        yield CounterMetricFamily("dataops_steps", "Steps played", steps[-1])
        bounds = [*map(str, _BUCKETS[:-1]), "+Inf"]
        yield HistogramMetricFamily(
            "dataops_step_latency_seconds",
            "Time to play a step, with any wait for a worker",
            buckets=list(zip(bounds, steps, strict=True)),
            sum_value=self._value("step_seconds"),
        )
        for name, meaning, label in (
            ("resets", "Episodes started", "task_id"),
            ("errors", "Requests refused", "code"),
        ):
            counter = CounterMetricFamily(f"dataops_{name}", meaning, labels=[label])
            for value in self._labels(name):
                counter.add_metric([value], self._value(name, value))
            yield counter
        outcomes = SummaryMetricFamily("dataops_outcome", "Of ended episodes", labels=["task_id"])
        for task in self._labels("ended"):
            outcomes.add_metric(
                [task], int(self._value("ended", task)), self._value("outcome", task)
            )
        yield outcomes

    def _value(self, name: str, label: str = "") -> float:
        return self._figures.get((name, label), 0)

    def _labels(self, name: str) -> list[str]:
        return sorted(label for each, label in self._figures if each == name)
