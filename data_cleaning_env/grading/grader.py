"""The formulas: classic rewards, `score`, `outcome` and the repair measures."""

import math
from typing import NamedTuple

from data_cleaning_env.grading import tallies
from data_cleaning_env.grading.ledger import Ledger, Verdict
from dataops_core.schemas import Json


class Weights(NamedTuple):
    field_accuracy: float
    duplicate_accuracy: float
    efficiency: float
    false_positive_penalty: float


WITHOUT_DUPLICATES = Weights(0.75, 0.0, 0.15, 0.10)
WITH_DUPLICATES = Weights(0.60, 0.25, 0.10, 0.05)
CARE_LOST_PER_FALSE_POSITIVE = 0.05
MOST_CARE_LOST = 0.3

CLASSIC_REWARDS = {
    Verdict.RIGHT_FIX: 0.1,
    Verdict.WRONG_CHANGE: -0.05,
    Verdict.RIGHT_MARK: 0.2,
    Verdict.WRONG_MARK: -0.1,
    Verdict.DUPLICATE_DELETED: 0.15,
    Verdict.REAL_DELETED: -0.15,
}
INVALID_ACTION_REWARD = -0.02


def score(ledger: Ledger, actions: int, budget: int) -> float:
    weights = WITH_DUPLICATES if ledger.originals else WITHOUT_DUPLICATES
    care = 1 - min(CARE_LOST_PER_FALSE_POSITIVE * ledger.false_positives, MOST_CARE_LOST)
    return (
        weights.field_accuracy * _accuracy(ledger.cells_fixed, ledger.cell_errors)
        + weights.duplicate_accuracy * _accuracy(len(ledger.found), len(ledger.originals))
        + weights.efficiency * (1 - actions / budget)
        + weights.false_positive_penalty * care
    )


def outcome(ledger: Ledger) -> float:
    """The mean share fixed of each kind, less one average error's worth for each damage.

    A wrong guess at a wrong cell is damage too. Otherwise blanking a column in which most cells
    are wrong would collect the few whose truth is blank, and destroy the rest for nothing.
    In a pair, a column with more damage than fixes earns nothing: its few errors may weigh far
    more than the average one, which would make overwriting it pay.
    """
    if ledger.all_deleted:
        return 0.0
    shares = [
        fixed / errors if fixed >= ledger.damage_to(kind) else 0.0
        for kind, errors, fixed in ledger.tallies()
    ]
    damage = ledger.false_positives + ledger.cells_miscorrected
    return max(0.0, math.fsum(shares) / len(shares) - damage / ledger.issues)


def grade(ledger: Ledger, actions: int, budget: int) -> Json:
    fixed = ledger.cells_fixed
    changed = fixed + ledger.cells_miscorrected + ledger.cells_broken + ledger.cells_deleted
    return {
        "score": score(ledger, actions, budget),
        "outcome": outcome(ledger),
        "errors_at_start": ledger.cell_errors,
        "errors_fixed": fixed,
        "duplicates_at_start": len(ledger.originals),
        "duplicates_found": len(ledger.found),
        "false_positives": ledger.false_positives,
        "miscorrections": ledger.cells_miscorrected,
        "field_accuracy": _accuracy(fixed, ledger.cell_errors),
        "efficiency": 1 - actions / budget,
        "precision": fixed / changed if fixed else 0.0,
        "recall": fixed / ledger.cell_errors if fixed else 0.0,
        "f1": 2 * fixed / (changed + ledger.cell_errors) if fixed else 0.0,
        "by_kind": {
            kind: {"errors": errors, "fixed": done} for kind, errors, done in ledger.tallies()
        },
    }


def summary(grade: Json) -> str:
    return (
        "Final score: {score:.4f}"
        " | Field accuracy: {field_accuracy:.2%} ({errors_fixed}/{errors_at_start})"
        " | Duplicates: {duplicates_found}/{duplicates_at_start}"
        " | Efficiency: {efficiency:.2%}"
        " | False positives: {false_positives}"
    ).format_map(grade)


def grading() -> Json:
    """Data cleaning's part of GET /grader."""
    return {
        "description": (
            "The table is compared with its truth, cell by cell and exactly. `score` is the "
            "classic weighted sum. `outcome` is the strict measure, for training and evaluation."
        ),
        "scoring": {
            "field_accuracy": "wrong cells that now hold the truth / cells wrong at the start",
            "duplicate_accuracy": "duplicates marked or deleted / duplicates at the start",
            "efficiency": "1 - actions / budget, where submit counts as an action",
            "false_positive_penalty": (
                f"1 - min({CARE_LOST_PER_FALSE_POSITIVE} x false positives, {MOST_CARE_LOST}). "
                "A false positive is a right cell made wrong, a false mark, or each cell of a real "
                "record that was deleted."
            ),
            "score": (
                "The weighted sum of those four: with the `hard` weights if the table has "
                "duplicates, and otherwise with `easy_medium`"
            ),
            "outcome": (
                "max(0, mean over the kinds of error of the share fixed - damage / issues at the "
                "start). Damage is the false positives and the wrong cells given another wrong "
                "value. In a user's pair, a column with more damage than fixes has a share of 0."
            ),
            "dataset_outcome": tallies.FORMULA,
        },
        "weights": {"easy_medium": WITHOUT_DUPLICATES._asdict(), "hard": WITH_DUPLICATES._asdict()},
        "classic_rewards": {
            **{verdict.name.lower(): reward for verdict, reward in CLASSIC_REWARDS.items()},
            "invalid_action": INVALID_ACTION_REWARD,
        },
    }


def _accuracy(done: int, total: int) -> float:
    return done / total if total else 1.0
