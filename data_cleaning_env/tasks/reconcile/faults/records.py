"""Rows that are there twice, that are missing, or that do not belong."""

from collections.abc import Callable, Sequence

from data_cleaning_env.tasks.reconcile.checks.layout import Row, put
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault, Item, NotApplicable
from data_cleaning_env.tasks.reconcile.faults.slips import miskeyed, other_day

# Of a usual period's rows, the share that one load has.
_LOAD_SHARE = 0.3


def _loads(table: CleanTable, show: Callable[[Row], tuple[Row, ...]], what: str) -> Fault:
    period = table.period(_LOAD_SHARE)
    if not table.spanned.isdisjoint(period.rows):
        raise NotApplicable
    items = (Item(n, show(table.rows[n])) for n in period.rows if n not in table.exceptions)
    return Fault(tuple(items), f"{what} ({period.words}).", period.rows)


def _resent(table: CleanTable, row: Row) -> Row:
    """As any feed might send it. So the feed does not tell which version is right."""
    feed = table.layout.feed
    return row if feed is None else put(row, feed, table.rng.choice(table.rows)[feed])


def _versions(table: CleanTable, first: Row, second: Row) -> list[Row]:
    first, second = table.rng.sample([first, second], 2)
    return [first, _resent(table, second)]


def _outside_key(table: CleanTable, columns: Sequence[int], fewest: int) -> list[int]:
    found = [at for at in dict.fromkeys(columns) if at not in table.layout.key_columns]
    if len(found) < fewest:
        raise NotApplicable
    return found


def replayed_load(table: CleanTable) -> Fault:
    return _loads(table, lambda row: (row, row), "One load ran twice")


def lost_load(table: CleanTable) -> Fault:
    if not table.layout.schema.held:
        raise NotApplicable
    return _loads(table, lambda row: (), "One load was set aside, though the totals count it")


def lost_rows(table: CleanTable) -> Fault:
    return table.scattered(lambda row: [], "A few rows that the totals count were never loaded.")


def voided_rows(table: CleanTable) -> Fault:
    rows = table.rng.sample(table.spare, min(len(table.spare) // 3, table.few()))
    explanation = "A few voided rows were loaded. No total counts them."
    return Fault(tuple(Item(None, (row,)) for row in rows), explanation)


def partial_duplicates(table: CleanTable) -> Fault:
    columns = _outside_key(table, table.layout.graded, 2)

    def show(row: Row) -> list[Row] | None:
        if len(filled := [at for at in columns if row[at] is not None]) < 2:
            return None
        a, b = table.rng.sample(filled, 2)
        return _versions(table, put(row, a, None), put(row, b, None))

    return table.scattered(show, "A few rows came twice, each version with a different blank.")


def conflicting_duplicates(table: CleanTable) -> Fault:
    columns = _outside_key(table, table.numbers + table.clocks, 2)

    def show(row: Row) -> list[Row] | None:
        a, b = (miskeyed(table, row, at) for at in table.rng.sample(columns, 2))
        return None if row in (a, b) else _versions(table, a, b)

    return table.scattered(show, "A few rows came twice, each version wrong in a different field.")


def superseded_version(table: CleanTable) -> Fault:
    at = table.pick(_outside_key(table, table.entered, 1))

    def show(row: Row) -> list[Row] | None:
        early = table.rules.recalculated(miskeyed(table, row, at), at)
        return None if row[at] is None else _versions(table, row, early)

    explanation = f"A row with a provisional {table.name(at)} stayed beside its correction."
    return table.scattered(show, explanation)


def redated_duplicates(table: CleanTable) -> Fault:
    move = other_day(table)
    explanation = "A few rows were sent again under the following day's date."
    return table.scattered(lambda row: [row, moved] if (moved := move(row)) else None, explanation)


KINDS = (
    replayed_load,
    lost_load,
    lost_rows,
    voided_rows,
    partial_duplicates,
    conflicting_duplicates,
    superseded_version,
    redated_duplicates,
)
