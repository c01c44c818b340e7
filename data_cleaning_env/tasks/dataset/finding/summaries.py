"""The user's own totals: columns of another table that sum or count a fact table's rows."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from data_cleaning_env.reading.sqlite_file import ForeignKey
from data_cleaning_env.tasks.dataset.finding.draft import Draft
from data_cleaning_env.tasks.dataset.finding.keys import Key
from data_cleaning_env.tasks.dataset.finding.references import is_within
from data_cleaning_env.tasks.dataset.finding.series import (
    MOST_EXCEPTIONS,
    Frame,
    Series,
    places_by,
    probe,
)
from data_cleaning_env.tasks.reconcile.model import Summary

_MOST_GROUPINGS = 4
_MOST_OPERANDS = 8
_GROUPS_TRIED = 40
# Of groups that agree, the share from which a column is taken to be meant as this total.
_LIKELY = 0.6
_MOST_DECIMALS = 6


class Source(NamedTuple):
    """A column of the fact table, one of a join's parent, or a part of its date."""

    series: Series
    join: int | None = None
    is_period: bool = False

    def name_in(self, draft: Draft) -> str:
        if self.is_period:
            return draft.add(self.series, f"the {self.series.name} of {draft.date}")
        return self.series.name if self.join is None else draft.borrow(self.join, self.series.name)


# What each row adds: the product of one column or two, or of none for a count.
Term = tuple[Source, ...]
# The place of a row of totals, if there is one, and those of the fact rows that it covers.
Group = tuple[int | None, Sequence[int]]


def find_summary(
    draft: Draft,
    other: Frame,
    keys: Sequence[Key],
    references: Sequence[ForeignKey],
    remarks: list[str],
) -> tuple[Summary, set[int]] | None:
    """With the fact rows of the few groups that do not agree with it."""
    for key in keys:
        figures = [
            each
            for each in other.columns.values()
            if each.type != "TEXT" and each.name not in key and len(each.counts) > 1
        ]
        matches = (_matching(draft, other, other.columns[name], references) for name in key)
        for by in islice(product(*matches), _MOST_GROUPINGS) if figures else ():
            if len(set(by)) < len(by):
                continue
            listed = {values: at for at, values in enumerate(other.tuples(key))}
            groups = [(listed.get(k), v) for k, v in places_by(each.series for each in by).items()]
            terms, odd = _totals(draft, other, figures, groups, remarks)
            if terms:
                count = terms.pop((), None)
                sums = {_column(draft, term): name for term, name in terms.items()}
                names = [each.name_in(draft) for each in by]
                return Summary(other.name, dict(zip(names, key, strict=True)), sums, count), odd
    return None


def _matching(
    draft: Draft, other: Frame, theirs: Series, references: Sequence[ForeignKey]
) -> Iterator[Source]:
    """The columns that a column of the other table's key may stand for."""
    joined = [join.lookup.on for join in draft.joins if join.parent.name == other.name]
    for ours in draft.columns.values():
        is_named = ours.words == theirs.words or any(
            on.get(ours.name) == theirs.name for on in joined
        )
        is_alike = ours.type == theirs.type and (is_named or ours.type == "TEXT")
        if is_alike and is_within(ours, theirs.counts):
            yield Source(ours)
    for number, join in enumerate(draft.joins):
        for each in join.parent.columns.values() if join.parent.name != other.name else ():
            is_own = each.name in (*join.lookup.on.values(), *join.lookup.copies.values())
            is_named = each.words == theirs.words or (each.is_date and theirs.is_date)
            is_named |= (join.parent.name, (each.name,), other.name, (theirs.name,)) in references
            if is_named and not is_own and is_within(seen := join.column(each.name), theirs.counts):
                yield Source(seen, number)
    if draft.date and (period := _period(draft.columns[draft.date], theirs)):
        yield Source(period, is_period=True)


def _period(dates: Series, theirs: Series) -> Series | None:
    """The part of each date that this column lists: its day, month or year."""
    if theirs.type == "TEXT":
        length = len(next(iter(theirs.counts)))
        name, part = {7: "month", 10: "day"}.get(length), slice(length)
    else:
        name = theirs.words[-1] if theirs.words[-1:] in (("year",), ("month",)) else None
        part = slice(4) if name == "year" else slice(5, 7)
    # A date with no time of day is its own day.
    if name is None or (name == "day" and is_within(dates, theirs.counts)):
        return None
    read = str if theirs.type == "TEXT" else int
    parts = {day: read(day[part]) for day in dates.counts}
    period = Series(name, theirs.type, list(map(parts.get, dates.values)))
    return period if is_within(period, theirs.counts) else None


def _totals(
    draft: Draft,
    other: Frame,
    figures: Sequence[Series],
    groups: Sequence[Group],
    remarks: list[str],
) -> tuple[dict[Term, str], set[int]]:
    # In a group of one row, a sum cannot be told from a copy.
    several = [each for each in groups if each[0] is not None and len(each[1]) > 1]
    if len(several) < 2:
        return {}, set()
    tried = probe(several, _GROUPS_TRIED)
    expected = {term: [_total(term, rows) for _, rows in tried] for term in _terms(draft, other)}
    terms: dict[Term, str] = {}
    odd: set[int] = set()
    for figure in figures:
        stated = [figure.values[at] for at, _ in tried if at is not None]
        if len(set(stated)) < 2 or not expected:
            continue
        fits = {
            term: sum(bool(a) and _agree(a, b) for a, b in zip(stated, sums, strict=True))
            for term, sums in expected.items()
        }
        term = max(fits, key=fits.__getitem__)
        if fits[term] < max(2, _LIKELY * sum(map(bool, stated))):
            continue
        off = [
            rows
            for at, rows in groups
            if at is None or not _agree(figure.values[at], _total(term, rows))
        ]
        if len(off) <= MOST_EXCEPTIONS * len(groups) and 2 * sum(map(len, off)) < draft.size:
            terms[term] = figure.name
            odd.update(n for rows in off for n in rows)
            del expected[term]
        else:
            what = " * ".join(each.series.name for each in term) or "the rows"
            remarks.append(
                f"{other.name}.{figure.name} is no total of {what} in {draft.name}: "
                f"{len(off):,} of {len(groups):,} groups differ."
            )
    return terms, odd


def _terms(draft: Draft, other: Frame) -> Iterator[Term]:
    """The simplest first. A line's price may be kept with its product."""
    own = list(map(Source, draft.quantities))
    yield ()
    yield from ((each,) for each in own)
    theirs = (
        Source(join.column(each.name), number)
        for number, join in enumerate(draft.joins)
        for each in join.parent.columns.values()
        if join.parent.name != other.name and each.is_quantity
        if each.name not in (*join.lookup.on.values(), *join.lookup.copies.values())
    )
    borrowed = list(islice(theirs, _MOST_OPERANDS))
    yield from ((each,) for each in borrowed)
    for at, left in enumerate(own[:_MOST_OPERANDS]):
        for right in (*own[at + 1 : _MOST_OPERANDS], *borrowed):
            if (left.series.decimals or 0) + (right.series.decimals or 0) <= _MOST_DECIMALS:
                yield left, right


def _total(term: Term, rows: Sequence[int]) -> float:
    return math.fsum(math.prod(each.series.values[n] or 0 for each in term) for n in rows)


def _agree(stated: Any, total: float) -> bool:
    return math.isclose(stated or 0, total, rel_tol=1e-13, abs_tol=1e-7)


def _column(draft: Draft, term: Term) -> str:
    names = [each.name_in(draft) for each in term]
    return names[0] if len(names) == 1 else draft.multiply(*names)
