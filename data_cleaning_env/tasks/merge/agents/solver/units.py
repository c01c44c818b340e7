"""Learns how a column converts to the master's unit, from rows whose lead figure is known."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from data_cleaning_env.tasks.merge.agents.solver.cells import Written, decimals_of
from data_cleaning_env.tasks.merge.evidence import HONEST_GAP, Precision, Reading

# A finer account of a column must explain this many more rows.
_LEAST_GAIN = 5


class Entry(NamedTuple):
    """One cell of a source, and the lead's figure for its row if that is known."""

    written: Written
    office: str
    day: str
    portion: float
    known: float | None


# The rows that share a unit have the same key. None is for a row whose unit cannot be told yet.
Grouping = Callable[[Entry], Hashable | None]


def readings(entries: Sequence[Entry], precision: Precision) -> list[Reading | None]:
    telling = [
        each
        for each in entries
        if each.known and each.written.number and precision.shows_unit(each.known)
    ]
    accounts: list[tuple[Grouping, bool]] = [
        (_by_label, False),
        (_by_label, True),
        (_by_office(telling), False),
        (_by_period(telling), False),
    ]
    explained = [_explained(telling, *account) for account in accounts]
    best = max(explained)
    grouping, per_portion = accounts[explained.index(best) * (best - explained[0] >= _LEAST_GAIN)]

    groups = defaultdict(list)
    for entry in entries:
        groups[grouping(entry)].append(entry)
    units = {key: _unit(group, per_portion) for key, group in groups.items() if key is not None}
    found: list[Reading | None] = []
    for entry in entries:
        if (key := grouping(entry)) is None:
            found.append(None)
            continue
        factor, slack = units[key]
        factor *= entry.portion if per_portion else 1
        found.append(Reading(entry.written.number / factor, slack / abs(factor)))
    return found


def _ratio(entry: Entry, per_portion: bool = False) -> float:
    assert entry.known
    return entry.written.number / entry.known / (entry.portion if per_portion else 1)


def _is_near(ratio: float, factor: float) -> bool:
    return abs(ratio - factor) <= HONEST_GAP * abs(factor)


def _explained(telling: Sequence[Entry], grouping: Grouping, per_portion: bool) -> int:
    groups = defaultdict(list)
    for entry in telling:
        groups[grouping(entry)].append(_ratio(entry, per_portion))
    factors = {key: median(ratios) for key, ratios in groups.items()}
    return sum(_is_near(ratio, factors[key]) for key, ratios in groups.items() for ratio in ratios)


def _by_label(entry: Entry) -> str:
    return entry.written.label


def _by_office(telling: Sequence[Entry]) -> Grouping:
    """Offices with about the same factor are taken together."""
    ratios = defaultdict(list)
    for entry in telling:
        ratios[entry.office].append(_ratio(entry))
    factors = {office: median(each) for office, each in ratios.items()}
    alike = {
        office: next((other for other in factors if _is_near(factor, factors[other])), office)
        for office, factor in factors.items()
    }
    return lambda entry: alike.get(entry.office)


def _by_period(telling: Sequence[Entry]) -> Grouping:
    """Before and after the day that best parts the earliest rows' unit from the latest rows'."""
    dated = sorted(telling, key=lambda entry: entry.day)
    if not (fifth := len(dated) // 5):
        return _by_label
    early, late = (median(map(_ratio, part)) for part in (dated[:fifth], dated[-fifth:]))
    votes = [
        (entry.day, vote)
        for entry in dated
        if (vote := _is_near(_ratio(entry), early) - _is_near(_ratio(entry), late))
    ]
    leads = list(accumulate(vote for _, vote in votes))[:-1]
    if not leads:
        return _by_label
    at = leads.index(max(leads))
    last, first = votes[at][0], votes[at + 1][0]
    return lambda entry: "early" if entry.day <= last else "late" if entry.day >= first else None


def _unit(group: Sequence[Entry], per_portion: bool) -> tuple[float, float]:
    """The factor that makes most cells exact copies of the lead's, and half their last digit."""
    slack = 0.5 / 10.0 ** decimals_of(entry.written.number for entry in group)
    spans = []
    for entry in group:
        if entry.known and entry.written.number:
            ratio = _ratio(entry, per_portion)
            reach = 1.001 * slack * abs(ratio / entry.written.number)
            spans.append((ratio - reach, ratio + reach))
    if not spans:
        return 1, slack
    ends = sorted([(low, 1) for low, _ in spans] + [(high, -1) for _, high in spans])
    depths = list(accumulate(change for _, change in ends))
    at = depths.index(max(depths))
    for factor in (1, -1):
        if sum(low <= factor <= high for low, high in spans) >= 0.9 * depths[at]:
            return factor, slack
    return (ends[at][0] + ends[at + 1][0]) / 2, slack
