"""What a fact table takes from the tables that it refers to."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from data_cleaning_env.reading.sqlite_file import ForeignKey
from data_cleaning_env.records.dataset import Column
from data_cleaning_env.tasks.dataset.finding.draft import Draft, Join
from data_cleaning_env.tasks.dataset.finding.keys import is_unique
from data_cleaning_env.tasks.dataset.finding.references import is_within
from data_cleaning_env.tasks.dataset.finding.series import (
    Frame,
    Series,
    free_name,
    nearly_all,
    places_by,
    probe,
)
from data_cleaning_env.tasks.reconcile.model import Lookup

_FIRST_TRIED = 20


def add_reference(draft: Draft, key: ForeignKey, parent: Frame) -> None:
    on = dict(zip(map(draft.names.__getitem__, key.columns), key.parent_columns, strict=True))
    index = {
        values: at for at, values in enumerate(parent.tuples(on.values())) if None not in values
    }
    keys = zip(*(draft.columns[name].values for name in on), strict=True)
    draft.joins.append(Join(Lookup(parent.name, on), parent, list(map(index.get, keys))))


def add_copies(draft: Draft) -> None:
    """The columns that repeat a parent's."""
    for number, join in enumerate(draft.joins):
        draft.joins[number] = _with_copies(draft, join)


def add_date(draft: Draft) -> None:
    """The lines of an order have its date. The first reference is mostly to such a header."""
    for number, join in enumerate(draft.joins):
        theirs = None if draft.date else join.parent.date
        if theirs and nearly_all(join.column(theirs.name).filled, draft.size):
            draft.date = draft.borrow(number, theirs.name)


def add_dated_mapping(draft: Draft, other: Frame) -> None:
    """Such as a price list, in which a row holds from its day until the key's next row."""
    if draft.date is None or not _has_days(draft.columns[draft.date]):
        return
    for join in _dated_joins(draft, other, draft.columns[draft.date]):
        if (join := _with_copies(draft, join)).lookup.copies:
            draft.joins.append(join)
            return


def _has_days(series: Series) -> bool:
    return series.is_date and all(len(text) == 10 for text in series.counts)


def _dated_joins(draft: Draft, other: Frame, days: Series) -> Iterator[Join]:
    dates = [each for each in other.columns.values() if _has_days(each)]
    if not dates or (start := dates[0]).filled < other.size:
        return
    by_words = {each.words: each for each in draft.columns.values()}
    for theirs in other.columns.values():
        ours = by_words.get(theirs.words)
        repeats = len(theirs.counts) < theirs.filled == other.size
        if not ours or not repeats or theirs.is_date or theirs.is_quantity:
            continue
        if not is_within(ours, theirs.counts) or not is_unique([theirs, start]):
            continue
        entries = {
            key: sorted(places, key=start.values.__getitem__)
            for (key,), places in places_by([theirs]).items()
        }
        parent, end = _with_last_days(other, list(entries.values()), start, dates[1:])
        lasts, places = parent.columns[end].values, list[int | None]()
        for key, day in zip(ours.values, days.values, strict=True):
            listed = entries.get(key, []) if day else []
            at = bisect_right(listed, day, key=start.values.__getitem__) - 1
            places.append(listed[at] if at >= 0 and day <= (lasts[listed[at]] or day) else None)
        lookup = Lookup(other.name, {ours.name: theirs.name}, valid=(start.name, end))
        yield Join(lookup, parent, places)


def _with_last_days(
    frame: Frame, histories: Sequence[Sequence[int]], start: Series, ends: Sequence[Series]
) -> tuple[Frame, str]:
    """The table with a column that has each row's last day: its own, or else an added one."""
    following = {at: start.values[after] for each in histories for at, after in pairwise(each)}
    for end in ends:
        if all(start.values[at] <= (end.values[at] or "") < day for at, day in following.items()):
            return frame, end.name
    name = free_name("last_day", frame.columns)
    lasts = {at: str(date.fromisoformat(day) - timedelta(1)) for at, day in following.items()}
    rows = [(*row, lasts.get(at)) for at, row in enumerate(frame.table.rows)]
    columns = (*frame.table.columns, Column(name, "TEXT"))
    return Frame(replace(frame.table, columns=columns, rows=rows)), name


def _with_copies(draft: Draft, join: Join) -> Join:
    lookup, taken = join.lookup, draft.copies
    keyed = [draft.columns[name].values for name in lookup.on]
    rows = [n for n in probe(range(draft.size)) if all(each[n] is not None for each in keyed)]
    pairs = [(n, at) for n in rows if (at := join.places[n]) is not None]
    first = probe(pairs, _FIRST_TRIED)

    def repeats(ours: Series, theirs: Series) -> bool:
        if (ours.type == "TEXT") != (theirs.type == "TEXT"):
            return False
        if 2 * sum(ours.values[n] == theirs.values[at] for n, at in first) < len(first):
            return False
        alike = [ours.values[n] for n, at in pairs if ours.values[n] == theirs.values[at]]
        is_telling = ours.varies or (ours.words == theirs.words and len(ours.counts) > 1)
        return (
            nearly_all(len(alike), len(rows)) and is_telling and 2 * alike.count(None) < len(alike)
        )

    skipped = {*lookup.on.values(), *(lookup.valid or ())}
    copies = dict(lookup.copies)
    for theirs in join.parent.columns.values():
        for ours in draft.columns.values() if theirs.name not in skipped else ():
            is_free = ours.name not in (*lookup.on, *taken, *copies)
            # Two columns that each refer to the same row would each be the other's copy.
            is_mutual = ours.name in draft.referring and not taken.keys().isdisjoint(lookup.on)
            is_own_day = lookup.valid and ours.name == draft.date
            if is_free and not is_mutual and not is_own_day and repeats(ours, theirs):
                copies[ours.name] = theirs.name
                break
    return join._replace(lookup=replace(lookup, copies=copies))
