"""Lets a row's groups outvote a cell that differs from them."""

from collections import Counter, defaultdict

from data_cleaning_env.agents.solver.inference.dependencies import Dependency, ruled_rows
from data_cleaning_env.agents.solver.inference.spelling import is_typo
from data_cleaning_env.agents.solver.relations import winner
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

# The values proposed for a cell, each with the determinants that propose it.
_Proposals = dict[str, list[str]]

_MIN_VOTES = 2
# How far a group's votes must outnumber a value that is no typo of the group's own.
_OUTVOTING_RATIO = 3


def repair_by_votes(table: WorkingCopy, dependencies: list[Dependency]) -> None:
    counts = {name: Counter(values) for name, values in table.columns.items()}
    doubts: dict[int, dict[str, _Proposals]] = defaultdict(dict)
    for dependency in dependencies:
        name, determinant = dependency.dependent, dependency.determinant
        proposals = _proposals(table, dependency, counts[name])
        if not proposals:
            continue
        pairs = enumerate(zip(table[determinant], table[name], strict=True))
        doubted = {at: proposals[pair] for at, pair in pairs if pair in proposals}
        meant = ruled_rows(table, name, [at for at in doubted if table[name][at]])
        for at in sorted(doubted.keys() - meant):
            doubts[at].setdefault(name, {}).setdefault(doubted[at], []).append(determinant)
    for at, doubted_columns in doubts.items():
        row = _Row(table, at, dependencies)
        for name, offers in doubted_columns.items():
            value = table[name][at]
            is_novel = not value or counts[name][value] == 1
            table[name][at] = row.verdict(name, value, offers, is_novel)


def _proposals(
    table: WorkingCopy, dependency: Dependency, counts: Counter[str]
) -> dict[tuple[str, str], str]:
    """What to put in place of a value, where it goes with a key whose group is against it."""
    keys, values = table[dependency.determinant], table[dependency.dependent]
    blanks = Counter(key for key, value in zip(keys, values, strict=True) if not value)
    fills_blanks = _blanks_are_gaps(blanks, dependency)
    proposals = {}
    for key, usual in dependency.usual.items():
        votes = dependency.groups[key]
        most = votes[usual]
        if fills_blanks and most >= max(blanks[key], 0.75 * votes.total()):
            proposals[key, ""] = usual
        for value, count in votes.items():
            if value == usual or most < _MIN_VOTES:
                continue
            outvoted = most >= _OUTVOTING_RATIO * count and most > 0.6 * votes.total()
            # A value that other groups have is no misspelling.
            is_novel = counts[value] <= max(min(count, 3), counts[usual] // 20)
            if (dependency.is_strict and outvoted) or (
                is_novel and most >= 2 * count and is_typo(value, usual, dependency.is_strict)
            ):
                proposals[key, value] = usual
    return proposals


def _blanks_are_gaps(blanks: Counter[str], dependency: Dependency) -> bool:
    """Gaps fall here and there. Blanks in a third of a column or more are meant."""
    filled = sum(votes.total() for votes in dependency.groups.values())
    return dependency.is_strict and 0 < blanks.total() < 0.5 * filled


class _Row:
    """Where one row stands with each of its groups."""

    def __init__(self, table: WorkingCopy, at: int, dependencies: list[Dependency]) -> None:
        # For each column, the determinants whose group is against its value, and those for it.
        self._against: dict[str, list[str]] = defaultdict(list)
        self._backing: dict[str, list[str]] = defaultdict(list)
        for each in dependencies:
            key, value = table[each.determinant][at], table[each.dependent][at]
            usual = each.usual.get(key)
            if value and usual and each.groups[key][usual] >= _MIN_VOTES:
                side = self._backing if value == usual else self._against
                side[each.dependent].append(each.determinant)

    def verdict(self, name: str, value: str, proposals: _Proposals, is_novel: bool) -> str:
        """A value seen nowhere else cannot be right for another group, so it is the wrong one."""
        votes = Counter({value: self._credible(self._backing[name], name)})
        for proposal, determinants in proposals.items():
            votes[proposal] = len(determinants) if is_novel else self._credible(determinants, name)
        return winner(votes) or value

    def _credible(self, determinants: list[str], dependent: str) -> int:
        """A determinant that is itself wrong puts the row in a group where it does not belong."""
        sole_accusers = Counter(each[0] for each in self._against.values() if len(each) == 1)
        culprits = {name for name, count in sole_accusers.items() if count > 1}
        charges = max(1, len(self._against[dependent]))
        return sum(
            each not in culprits and len(set(self._against[each]) - culprits) < charges
            for each in determinants
        )
