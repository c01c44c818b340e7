"""Rows that break a rule, where the obvious way to make them keep it is often the wrong one."""

from itertools import islice

from data_cleaning_env.tasks.reconcile.checks.layout import Row, put
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault
from data_cleaning_env.tasks.reconcile.faults.slips import miskeyed

_KEYS_TRIED = 20


def faulty_operand(table: CleanTable) -> Fault:
    formula = table.pick(table.rules.formulas)
    names = ", ".join(map(table.name, formula.columns))
    explanation = f"One of {names} was mistyped, not the same in each row. The totals say which."
    return table.scattered(
        lambda row: [miskeyed(table, row, table.pick(formula.columns))], explanation
    )


def overwritten_input(table: CleanTable) -> Fault:
    formula = table.pick(table.rules.formulas)
    # A clock is read, and its delay is what is calculated.
    inputs = [formula.target] if formula.target in table.clocks else [formula.left, formula.right]
    at = table.pick(inputs)
    explanation = f"In a few rows {table.name(at)} was overwritten. What came from it is right."
    return table.scattered(lambda row: [miskeyed(table, row, at)], explanation)


def miskeyed_reference(table: CleanTable) -> Fault:
    """Another key that the reference table has, but with other values than the row repeats."""
    lookup = table.pick(each for each in table.rules.lookups if each.copies)
    at = table.pick(at for at in lookup.on if at in table.grouped and at not in table.copied)
    values = list(dict.fromkeys(table.values(at)))

    def show(row: Row) -> list[Row] | None:
        others = (
            put(row, at, table.rng.choice(values)) for _ in range(_KEYS_TRIED if values else 0)
        )
        unfitting = (each for each in others if lookup.find(each) and not lookup.holds(each))
        return None if row[at] is None else list(islice(unfitting, 1)) or None

    names = ", ".join(map(table.name, lookup.copies))
    return table.scattered(show, f"A few rows had a wrong {table.name(at)} and the right {names}.")


KINDS = (faulty_operand, overwritten_input, miskeyed_reference)
