"""Links rows to the lead, and groups those that it lacks."""

from collections.abc import Sequence

from data_cleaning_env.tasks.merge.agents.solver.source import Lead, Links, SourceReader
from data_cleaning_env.tasks.merge.bitsets import members
from data_cleaning_env.tasks.merge.blocking import Blocking
from data_cleaning_env.tasks.merge.evidence import (
    CLEAR_GAP,
    HONEST_GAP,
    Fit,
    Record,
    fit,
)

# Half way, since the units are only estimated.
GAP = (HONEST_GAP + CLEAR_GAP) / 2
# Each round's links show the habits better, such as the day on which a unit changed.
_MOST_ROUNDS = 4


def link(source: SourceReader, lead: Lead) -> tuple[list[Record], Links]:
    """The source's rows with its habits undone, and the links of those that the lead lists."""
    indexes = {frozenset[str](): _index(lead, frozenset())}
    links = _by_name(source.named, indexes[frozenset()], lead)
    for _ in range(_MOST_ROUNDS):
        records = source.records(links)
        if (omits := records[0].omits) not in indexes:
            indexes[omits] = _index(lead, omits)
        before, links = links, _by_evidence(records, indexes[omits], lead)
        if links == before:
            break
    return records, links


def _index(lead: Lead, omits: frozenset[str]) -> Blocking:
    index = Blocking(lead.precisions, lead.records, omits, is_full=True)
    for record in lead.records:
        index.add(record)
    return index


def _fits(row: Record, index: Blocking, lead: Lead) -> dict[int, Fit]:
    found = {
        at: fit(row, index.records[at], lead.precisions, GAP)
        for at in members(index.candidates(row))
    }
    return {at: each for at, each in found.items() if each}


def _by_name(rows: Sequence[Record], index: Blocking, lead: Lead) -> Links:
    """Only where one name is the clear choice. A few are wrong, which the medians absorb."""
    links = {}
    for place, row in enumerate(rows):
        holding = {at: each for at, each in _fits(row, index, lead).items() if not each.extra}
        whole = [at for at, each in holding.items() if not each.lacking]
        if len(choices := whole or list(holding)) == 1:
            links[place] = choices[0]
    return links


def _by_evidence(rows: Sequence[Record], index: Blocking, lead: Lead) -> Links:
    links = {}
    for place, row in enumerate(rows):
        if ranked := [
            (each.extra, each.cost, _distance(row, lead.records[at], lead), at)
            for at, each in _fits(row, index, lead).items()
        ]:
            links[place] = min(ranked)[-1]
    return links


def _distance(row: Record, other: Record, lead: Lead) -> float:
    """That of the closest figures, which parts two rows that fit equally well."""
    return min(
        (
            abs(ours.value - theirs.value) / precision.scale(theirs.value)
            for ours, theirs, precision in zip(
                row.figures, other.figures, lead.precisions, strict=True
            )
            if ours and theirs and theirs.value
        ),
        default=1,
    )


def group(rows: Sequence[Record], lead: Lead) -> list[int]:
    """For each row, the place of the first that lists the same thing."""
    omits = frozenset[str]().union(*(row.omits for row in rows))
    index = Blocking(lead.precisions, lead.records, omits, is_full=False)
    firsts: list[int] = []
    for place, row in enumerate(rows):
        ranked = [
            (found.cost, firsts[at])
            for at in members(index.candidates(row))
            if (found := fit(row, rows[at], lead.precisions, GAP))
        ]
        firsts.append(min(ranked)[1] if ranked else place)
        index.add(row)
    return firsts
