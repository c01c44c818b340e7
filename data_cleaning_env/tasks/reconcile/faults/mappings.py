"""Faults in what a row takes from a reference table, or shares with rows like it."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from data_cleaning_env.tasks.reconcile.checks.layout import Row, differing, put
from data_cleaning_env.tasks.reconcile.checks.rules import Entry, LookupRule
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault, Item
from data_cleaning_env.tasks.reconcile.faults.slips import mistyped

# The most rows that one key's wrong value reaches, as a share of the table's.
_MOST_SHARE = 0.03


def _with_entry(table: CleanTable, lookup: LookupRule, row: Row, entry: Entry) -> Row:
    """What a system would store that looked this entry up."""
    shown = lookup.with_values(row, entry.values)
    for at in differing(row, shown):
        for formula in table.rules.formulas:
            # A clock was read and not calculated, so it is the delay that follows a timetable.
            derived = formula.right if formula.target in table.clocks else formula.target
            if at in formula.columns and derived not in lookup.copies and row[derived] is not None:
                shown = put(shown, derived, formula.solve(shown, derived))
    return shown


def _by_key(table: CleanTable, runs: Iterable[list[Item]], keys: int, explanation: str) -> Fault:
    """The first few runs of rows that no other fault covers."""
    most = max(8, len(table.rows) * _MOST_SHARE)
    usable = (
        run
        for run in runs
        if 0 < len(run) <= most
        and not any(each.source in table.spanned or each.source in table.exceptions for each in run)
    )
    items = tuple(item for run in islice(usable, keys) for item in run)
    return Fault(
        items, explanation, tuple(each.source for each in items if each.source is not None)
    )


def _misdated(table: CleanTable, stale: bool, what: str) -> Fault:
    lookup = table.pick(each for each in table.rules.lookups if each.date is not None)
    changes = [
        pair
        for entries in lookup.entries.values()
        for pair in pairwise(sorted(entries, key=lambda entry: entry.first))
    ]
    table.rng.shuffle(changes)
    by_key = table.groups(lookup.on)

    def runs() -> Iterator[list[Item]]:
        # One change for each key, or the errors of two might cancel in its totals.
        for old, new in {pair[0].key: pair for pair in changes}.values():
            right, wrong = (new, old) if stale else (old, new)
            places = [n for n in by_key.get(right.key, ()) if lookup.covers(right, table.rows[n])]
            if right.values != wrong.values:
                yield [Item(n, (_with_entry(table, lookup, table.rows[n], wrong),)) for n in places]

    names = ", ".join(map(table.name, lookup.copies))
    return _by_key(table, runs(), table.few(), f"For a few keys, {names} {what}.")


def stale_mapping(table: CleanTable) -> Fault:
    return _misdated(table, True, "stayed as before a change in the reference table")


def early_mapping(table: CleanTable) -> Fault:
    return _misdated(table, False, "took a later entry of the reference table before its date")


def wrong_majority(table: CleanTable) -> Fault:
    dependency = table.pick(table.layout.schema.dependencies)
    at, rng = table.layout.at[dependency.column], table.rng
    groups = [
        places
        for key, places in table.groups(table.layout.places(dependency.on)).items()
        if None not in key and len(places) > 3 and len({table.rows[n][at] for n in places}) == 1
    ]
    rng.shuffle(groups)
    labels = list(dict.fromkeys(table.values(at)))

    def runs() -> Iterator[list[Item]]:
        for places in groups:
            if (right := table.rows[places[0]][at]) is not None:
                wrong = mistyped(right, rng) if at in table.numbers else rng.choice(labels)
                most = rng.sample(places, rng.randint(len(places) // 2 + 1, len(places) - 1))
                rows = (table.rules.recalculated(put(table.rows[n], at, wrong), at) for n in most)
                if wrong != right:
                    yield [Item(n, (row,)) for n, row in zip(most, rows, strict=True)]

    what = f"Most rows of a few values of {', '.join(dependency.on)} had the same wrong"
    return _by_key(table, runs(), max(2, table.few() // 2), f"{what} {dependency.column}.")


def neighbouring_entry(table: CleanTable) -> Fault:
    lookup = table.pick(each for each in table.rules.lookups if each.copies)
    entries = [entry for entries in lookup.entries.values() for entry in entries]
    following = dict(pairwise(entries))

    def show(row: Row) -> list[Row] | None:
        entry = lookup.find(row)
        other = entry and following.get(entry)
        return [_with_entry(table, lookup, row, other)] if other else None

    names = ", ".join(map(table.name, lookup.copies))
    return table.scattered(show, f"{names} came from the next line of the reference table.")


def misbooked_rows(table: CleanTable) -> Fault:
    """Another key that the reference table has, and that fits the row as well."""
    keys = dict.fromkeys(at for each in table.rules.lookups for at in each.on)
    at = table.pick(at for at in keys if at in table.grouped and at != table.layout.date)
    values = list(dict.fromkeys(table.values(at)))

    def show(row: Row) -> list[Row] | None:
        others = (put(row, at, each) for each in table.rng.sample(values, min(10, len(values))))
        fitting = (each for each in others if each != row and not table.evidence.is_broken(each))
        return None if row[at] is None else list(islice(fitting, 1)) or None

    return table.scattered(show, f"A few rows were booked to another valid {table.name(at)}.")


KINDS = (stale_mapping, early_mapping, wrong_majority, neighbouring_entry, misbooked_rows)
