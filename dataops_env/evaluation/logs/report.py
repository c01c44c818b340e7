"""A run as one HTML page, which needs no script and no other file."""

import json
from collections.abc import Sequence
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from dataops_core.episode import INVALID_PREFIX
from dataops_env.evaluation.logs.record import Record
from dataops_env.evaluation.logs.summary import Summary, results_table

BINS = 10
# Keeps the page of a long run small enough to open. The log has everything.
MOST_TRANSCRIPTS = 200


def render_report(summaries: Sequence[Summary]) -> str:
    templates = Environment(
        loader=PackageLoader("dataops_env.evaluation.logs", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    return templates.get_template("report.html.jinja").render(
        summaries=summaries,
        first=summaries[0].records[0],
        rows=results_table(summaries),
        histogram=_histogram,
        transcripts=_transcripts,
        invalid_prefix=INVALID_PREFIX,
        version=version("openenv-dataops-env"),
    )


def _histogram(summary: Summary) -> list[int]:
    counts = [0] * BINS
    for grade in summary.grades:
        counts[min(int(grade["outcome"] * BINS), BINS - 1)] += 1
    return counts


def _transcripts(summary: Summary) -> list[Record]:
    """Errors first, then from the lowest outcome up: those are the ones to read."""
    ranked = sorted(summary.records, key=lambda each: each.grade["outcome"] if each.grade else -1)
    return ranked[:MOST_TRANSCRIPTS]
