"""The figures of a run: means, their intervals, and results by corruption or fault."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

from dataops_core.episode import INVALID_PREFIX
from dataops_core.schemas import Json
from dataops_core.versions import task_labels
from dataops_env.evaluation.logs.record import Record

_Z = NormalDist().inv_cdf(0.975)


def interval(outcomes: Sequence[float]) -> tuple[float, float]:
    """A 95% interval for the mean of values from 0 to 1.

    This is Agresti and Coull's, widened to fractions: about two imagined episodes at 0 and two at
    1 join the sample. Mean ± 1.96 standard errors would claim certainty after three equal results.
    """
    imagined = _Z**2 / 2
    count = len(outcomes) + 2 * imagined
    centre = (math.fsum(outcomes) + imagined) / count
    squares = (math.fsum(value * value for value in outcomes) + imagined) / count
    margin = _Z * math.sqrt((squares - centre**2) / count)
    mean = fmean(outcomes)
    return min(mean, max(0.0, centre - margin)), max(mean, min(1.0, centre + margin))


@dataclass(frozen=True)
class KindResult:
    kind: str
    episodes: int
    # The mean share of its errors that were fixed, or the mean outcome under that fault.
    solved: float


@dataclass(frozen=True)
class Summary:
    """One agent on one task version. Means are over the graded episodes, or else None."""

    records: Sequence[Record]
    # The task's id, with its version where the id alone would not tell.
    label: str

    @property
    def task_id(self) -> str:
        return self.records[0].task_id

    @property
    def grades(self) -> list[Json]:
        return [record.grade for record in self.records if record.grade]

    @property
    def errors(self) -> list[str]:
        return [record.error for record in self.records if record.error is not None]

    def mean(self, name: str) -> float | None:
        return _mean(grade.get(name) for grade in self.grades)

    @property
    def interval(self) -> tuple[float, float] | None:
        return interval([grade["outcome"] for grade in self.grades]) if self.grades else None

    @property
    def steps(self) -> float | None:
        return _mean(len(record.actions) for record in self.records if record.grade)

    @property
    def invalid_steps(self) -> float | None:
        return _mean(
            sum(text.startswith(INVALID_PREFIX) for text in record.texts)
            for record in self.records
            if record.grade
        )

    def tokens(self, name: str) -> float | None:
        return _mean(getattr(record, name) for record in self.records if record.grade)

    @property
    def kinds(self) -> list[KindResult]:
        """The hardest first."""
        shares = defaultdict(list)
        for grade in self.grades:
            if "fault_type" in grade:
                shares[grade["fault_type"]].append(grade["outcome"])
            for kind, tally in grade.get("by_kind", {}).items():
                if tally["errors"]:
                    shares[kind].append(tally["fixed"] / tally["errors"])
        results = (KindResult(kind, len(each), fmean(each)) for kind, each in shares.items())
        return sorted(results, key=lambda result: (result.solved, result.kind))

    def as_json(self) -> Json:
        """An entry of `dataops eval --json`."""
        return {
            "task_id": self.task_id,
            "task_version": self.records[0].task_version,
            "agent": self.records[0].agent,
            "episodes": len(self.records),
            "errors": len(self.errors),
            "outcome_mean": self.mean("outcome"),
            "outcome_ci95": self.interval and list(self.interval),
            "score_mean": self.mean("score"),
        }


def summarize(records: Iterable[Record]) -> list[Summary]:
    """A summary for each task version, in the order in which they first appear."""
    by_task = defaultdict(list)
    for record in records:
        by_task[record.task_id, record.task_version].append(record)
    labels = task_labels(by_task)
    return [Summary(each, labels[task]) for task, each in by_task.items()]


def results_table(summaries: Sequence[Summary]) -> list[dict[str, str]]:
    """The results as text, for the terminal and the report. Columns with no figure are left out."""
    rows = [
        {
            "Task": each.label,
            "Episodes": str(len(each.records)),
            "Errors": str(len(each.errors)),
            "Outcome": _figure(each.mean("outcome"), ".3f") or "none",
            "95% interval": "{:.2f} to {:.2f}".format(*each.interval) if each.interval else "",
            "Score": _figure(each.mean("score"), ".3f"),
            "Precision": _figure(each.mean("precision"), ".3f"),
            "Recall": _figure(each.mean("recall"), ".3f"),
            "F1": _figure(each.mean("f1"), ".3f"),
            "Steps": _figure(each.steps, ".1f"),
            "Invalid": _figure(each.invalid_steps or None, ".1f"),
            "Tokens in": _figure(each.tokens("input_tokens"), ",.0f"),
            "Tokens out": _figure(each.tokens("output_tokens"), ",.0f"),
        }
        for each in summaries
    ]
    return [{name: row[name] for name in row if any(r[name] for r in rows)} for row in rows]


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
