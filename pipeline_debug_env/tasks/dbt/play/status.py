"""How a run went: the models that failed, the tests that failed, and the audited figures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from dataops_core.engines.results import render_rows
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.incident import Checks, Incident
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest
from pipeline_debug_env.tasks.dbt.warehouse import Value, Warehouse, reconciles

_MOST_LISTED = 15
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class Status:
    # Each failed model's error. Those that follow it are not built, and not listed.
    errors: dict[str, str]
    tests: list[Json]
    figures: list[Json]

    @classmethod
    def of(cls, checks: Checks, healthy: Warehouse, current: Warehouse) -> "Status":
        errors = dict(sorted(filter(None, map(current.failure, checks.nodes))))
        figures = []
        for figure in checks.figures:
            audited, actual = healthy.value(figure), current.value(figure)
            figures.append(
                {
                    "model": figure.model,
                    "label": figure.label,
                    "audited": _plain(audited),
                    "actual": _plain(actual),
                    "reconciles": reconciles(audited, actual),
                }
            )
        return cls(errors, test_results(current, checks.tests), figures)

    @classmethod
    def of_symptom(cls, incident: Incident) -> "Status":
        """What the brief reports."""
        healthy = incident.healthy()
        return cls.of(incident.symptom, healthy, healthy.with_sql(incident.faulty_sql()))

    @property
    def is_fine(self) -> bool:
        passing = not any(test["failures"] for test in self.tests)
        return not self.errors and passing and all(each["reconciles"] for each in self.figures)

    def text(self) -> str:
        failed = [test for test in self.tests if test["failures"]]
        # A model that failed is reason enough why tests did not run.
        not_run = [test for test in self.tests if test["failures"] is None and not self.errors]
        lines = [
            *_some(
                [f"Model {model} failed to build: {error}" for model, error in self.errors.items()]
            ),
            *_some(
                [f"Test {t['name']} on {t['node']} failed, rows: {t['failures']}" for t in failed]
            ),
            *_some([f"Test {t['name']} on {t['node']} did not run." for t in not_run]),
        ]
        if self.figures:
            off = sum(not each["reconciles"] for each in self.figures)
            rows = [
                (
                    each["model"],
                    each["label"],
                    _shown(each["audited"]),
                    _shown(each["actual"]),
                    "yes" if each["reconciles"] else "NO",
                )
                for each in self.figures
            ]
            columns = ("model", "figure", "audited", "now", "reconciles")
            lines.append(f"Audited figures that do not reconcile: {off} of {len(rows)}.")
            lines.append(render_rows(columns, rows, max_chars=20_000))
        return "\n".join(lines)


def test_results(current: Warehouse, tests: Iterable[DataTest]) -> list[Json]:
    """`failures` is None where a test cannot run."""
    return [
        {"name": test.name, "node": test.node, "failures": current.failures(test), "note": ""}
        for test in tests
    ]


def _plain(value: Value) -> Value:
    """JSON has no infinity, which a division by zero gives. An edit can make a text any length."""
    if isinstance(value, float) and math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return value[:_LONGEST_VALUE] if isinstance(value, str) else value


def _shown(value: Value) -> Value:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _some(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], f"... and {rest} more."] if rest > 0 else lines
