"""Lets a row's groups outvote a cell that differs from them."""

from collections import Counter, defaultdict

from data_cleaning_env.agents.solver.inference.dependencies import Dependency
from data_cleaning_env.agents.solver.inference.spelling import is_slip
from data_cleaning_env.agents.solver.relations import winner
from data_cleaning_env.agents.solver.sheet import Sheet

# For a row: each doubted column, the values proposed for it, and the columns that propose them.
_Doubts = dict[str, dict[str, list[str]]]

_LEAST_WITNESSES = 2
_LEAST_PATTERN = 4
# How far witnesses must outnumber a value that is no slip for theirs.
_OUTVOTING_RATIO = 3


def repair_by_votes(sheet: Sheet, dependencies: list[Dependency]) -> None:
    counts = {name: Counter(values) for name, values in sheet.columns.items()}
    doubts: dict[int, _Doubts] = defaultdict(dict)
    for dependency in dependencies:
        name, determinant = dependency.dependent, dependency.determinant
        proposals = _proposals(sheet, dependency, counts[name])
        if not proposals:
            continue
        pairs = enumerate(zip(sheet[determinant], sheet[name], strict=True))
        doubted = {at: proposals[pair] for at, pair in pairs if pair in proposals}
        for at in _unexplained(sheet, dependency, list(doubted), counts):
            doubts[at].setdefault(name, {}).setdefault(doubted[at], []).append(determinant)
    repairs = [
        (name, at, new)
        for at, row in doubts.items()
        for name in row
        if (new := _verdict(sheet, dependencies, counts, at, name, row)) is not None
    ]
    for name, at, new in repairs:
        sheet[name][at] = new


def _proposals(
    sheet: Sheet, dependency: Dependency, counts: Counter[str]
) -> dict[tuple[str, str], str]:
    """What to put in place of a value, where it goes with a key whose group is against it."""
    keys, values = sheet[dependency.determinant], sheet[dependency.dependent]
    blanks = Counter(key for key, value in zip(keys, values, strict=True) if not value)
    fills_blanks = _blanks_are_gaps(blanks, dependency)
    proposals = {}
    for key, votes in dependency.groups.items():
        if (len(votes) == 1 and key not in blanks) or (usual := winner(votes)) is None:
            continue
        most = votes[usual]
        if fills_blanks and most >= max(blanks[key], 0.75 * votes.total()):
            proposals[key, ""] = usual
        for value, count in votes.items():
            if value == usual or most < _LEAST_WITNESSES:
                continue
            outvoted = most >= _OUTVOTING_RATIO * count and most > 0.6 * votes.total()
            # A value that is at home in other groups is no misspelling.
            is_novel = counts[value] <= max(count, counts[usual] // 5)
            if (dependency.is_strict and outvoted) or (
                is_novel and most >= 2 * count and is_slip(value, usual, dependency.is_strict)
            ):
                proposals[key, value] = usual
    return proposals


def _blanks_are_gaps(blanks: Counter[str], dependency: Dependency) -> bool:
    """Gaps fall here and there. Blanks that fill whole groups, or most of a column, are meant."""
    filled = sum(votes.total() for votes in dependency.groups.values())
    return dependency.is_strict and 0 < blanks.total() < 0.5 * filled


def _unexplained(
    sheet: Sheet, dependency: Dependency, rows: list[int], counts: dict[str, Counter[str]]
) -> list[int]:
    """Where nearly every row of one state or one year differs, that is a rule of its own."""
    differing = [at for at in rows if sheet[dependency.dependent][at]]
    explained = set()
    for name, values in sheet.columns.items():
        if name != dependency.dependent:
            hits = Counter(values[at] for at in differing)
            causes = {v for v, n in hits.items() if n >= max(_LEAST_PATTERN, 0.7 * counts[name][v])}
            explained.update(at for at in differing if values[at] in causes)
    return [at for at in rows if at not in explained]


def _verdict(
    sheet: Sheet,
    dependencies: list[Dependency],
    counts: dict[str, Counter[str]],
    at: int,
    name: str,
    row: _Doubts,
) -> str | None:
    value = sheet[name][at]
    votes: Counter[str] = Counter()
    for proposal, determinants in row[name].items():
        is_novel = not value or counts[name][value] == 1
        # A determinant that is itself wrong would put the row in a group where it does not belong.
        votes[proposal] = sum(is_novel or not _is_suspect(each, name, row) for each in determinants)
    for each in dependencies:
        if each.dependent == name and value:
            group = each.groups.get(sheet[each.determinant][at])
            if group and group[value] > 1 and winner(group) == value:
                votes[value] += not _is_suspect(each.determinant, name, row)
    chosen = winner(votes)
    return chosen if chosen is not None and chosen != value and votes[chosen] else None


def _is_suspect(determinant: str, dependent: str, row: _Doubts) -> bool:
    """Whether the row has as much against the determinant as against its dependent."""
    return (
        _charges(determinant, row) >= _charges(dependent, row)
        or len(_accused(determinant, row)) > 1
    )


def _charges(name: str, row: _Doubts) -> int:
    return sum(map(len, row.get(name, {}).values()))


def _accused(determinant: str, row: _Doubts) -> list[str]:
    """The columns that this determinant alone doubts."""
    return [name for name, doubts in row.items() if list(doubts.values()) == [[determinant]]]
