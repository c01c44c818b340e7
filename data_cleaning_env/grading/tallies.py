"""The outcome and the grade of a data set, from its grader's tallies."""

import math
from collections.abc import Iterable
from itertools import islice

from data_cleaning_env.records.dataset import Assessment, Tally
from data_cleaning_env.records.display import shortened
from dataops_core.schemas import Json

MOST_MISSES = 10
_MISS_CHARS = 400

FORMULA = (
    "On several tables: max(0, mean over the kinds of (right - wrong) / items - other damage / "
    "all items). Wrong counts wrong answers, and sound data that a guess at that kind damaged. "
    "Items that the visible tables do not settle count neither way."
)


def outcome(assessment: Assessment) -> float:
    """A kind's share has no floor of its own, so a guess among rivals loses what it may gain."""
    graded = [tally for tally in assessment.tallies if tally.items]
    shares = [(tally.right - tally.wrong) / tally.items for tally in graded]
    damage = assessment.damage + sum(tally.wrong for tally in assessment.tallies if not tally.items)
    items = sum(tally.items for tally in graded)
    return max(0.0, math.fsum(shares) / len(shares) - damage / items)


def grade(assessment: Assessment) -> Json:
    """It has every field that a single table's grade must have. `score` is the outcome."""
    tallies, result = assessment.tallies, outcome(assessment)
    items, right = sum(each.items for each in tallies), sum(each.right for each in tallies)
    wrong = assessment.damage + sum(each.wrong for each in tallies)
    return {
        "score": result,
        "outcome": result,
        "errors_at_start": items,
        "errors_fixed": right,
        "false_positives": wrong,
        "ungraded": sum(each.ungraded for each in tallies),
        "precision": right / (right + wrong) if right else 0.0,
        "recall": right / items,
        "f1": 2 * right / (right + wrong + items),
        "by_kind": {each.kind: _kind(each) for each in tallies},
        "damage": {"count": assessment.damage, "examples": _first(assessment.damaged)},
    }


def summary(grade: Json) -> str:
    return (
        "Outcome: {outcome:.4f} | Right: {errors_fixed}/{errors_at_start}"
        " | Wrong or damaged: {false_positives} | Not graded: {ungraded}"
    ).format_map(grade)


def explanation(grade: Json) -> str:
    """Each kind's tally, with what was planted and missed where it falls short."""
    lines = []
    for kind, tally in grade["by_kind"].items():
        line = "{fixed} of {errors} right, {wrong} wrong, {ungraded} not graded.".format_map(tally)
        falls_short = tally["wrong"] or tally["fixed"] < tally["errors"]
        lines.append(f"{kind}: {line} {tally['explanation'] if falls_short else ''}".rstrip())
        lines += [f"  - {miss}" for miss in tally["misses"]]
    if count := grade["damage"]["count"]:
        lines.append(f"Other damage: {count}.")
        lines += [f"  - {example}" for example in grade["damage"]["examples"]]
    return "\n".join(lines)


def _kind(tally: Tally) -> Json:
    return {
        "errors": tally.items,
        "fixed": tally.right,
        "wrong": tally.wrong,
        "ungraded": tally.ungraded,
        "explanation": tally.explanation,
        "misses": _first(tally.misses),
    }


def _first(texts: Iterable[str]) -> list[str]:
    return [shortened(text, _MISS_CHARS) for text in islice(texts, MOST_MISSES)]
