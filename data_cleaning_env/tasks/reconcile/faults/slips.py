"""Slips in single rows, anywhere in the table."""

import random
from collections.abc import Callable
from datetime import date
from itertools import pairwise

from data_cleaning_env.tasks.reconcile.checks.layout import Row, clock_after, put
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault


def mistyped(value: int, rng: random.Random) -> int:
    """With another digit in one of its last three places."""
    digits = list(str(abs(value)))
    at = rng.randrange(max(0, len(digits) - 3), len(digits))
    allowed = "123456789" if at == 0 else "0123456789"
    digits[at] = rng.choice(allowed.replace(digits[at], ""))
    return int("".join(digits)) * (-1 if value < 0 else 1)


def miskeyed(table: CleanTable, row: Row, at: int) -> Row:
    """With a wrong number or clock in one column, and no other changed."""
    if row[at] is None:
        return row
    if at in table.clocks:
        return put(row, at, clock_after(row[at], table.pick((-60, -30, -20, -10, 10, 20, 30, 60))))
    return put(row, at, mistyped(row[at], table.rng))


def other_day(table: CleanTable) -> Callable[[Row], Row | None]:
    """Moves a row to the next day that the table has, if it keeps the rules there."""
    at = table.pick(at for at in table.grouped if at == table.layout.date)
    following = dict(pairwise(sorted(set(table.values(at)), key=str)))

    def move(row: Row) -> Row | None:
        moved = put(row, at, following.get(row[at]))
        return None if moved[at] is None or table.evidence.is_broken(moved) else moved

    return move


def _slip(table: CleanTable, at: int, change: Callable[[int], int], what: str) -> Fault:
    def show(row: Row) -> list[Row] | None:
        if row[at] is None or (value := change(row[at])) == row[at]:
            return None
        return [table.rules.recalculated(put(row, at, value), at)]

    return table.scattered(show, f"In a few rows {table.name(at)} {what}. Only the totals show it.")


def transposed_digits(table: CleanTable) -> Fault:
    def change(value: int) -> int:
        digits = str(abs(value))
        swapped = int(digits[:-2] + digits[-2:][::-1])
        return -swapped if value < 0 else swapped

    return _slip(table, table.pick(table.entered), change, "had its last two digits transposed")


def wrong_digit(table: CleanTable) -> Fault:
    at = table.pick(table.entered)
    return _slip(table, at, lambda value: mistyped(value, table.rng), "had one wrong digit")


def extra_zero(table: CleanTable) -> Fault:
    at = table.pick(table.entered)
    largest = max(abs(row[at] or 0) for row in table.rows)

    def change(value: int) -> int:
        return value * 10 if abs(value) * 10 <= largest else value

    return _slip(table, at, change, "was ten times too large")


def dropped_digit(table: CleanTable) -> Fault:
    def change(value: int) -> int:
        return int(str(value)[1:]) if value >= 10 else value

    return _slip(table, table.pick(table.entered), change, "lost its first digit")


def lost_sign(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.entered if any((row[at] or 0) < 0 for row in table.rows))
    return _slip(table, at, abs, "lost its minus sign")


def previous_rows_value(table: CleanTable) -> Fault:
    at = table.pick(table.entered)
    previous = {table.rows[n]: table.rows[before][at] for before, n in pairwise(table.in_order)}

    def show(row: Row) -> list[Row] | None:
        if row[at] is None or previous.get(row) in (None, row[at]):
            return None
        return [table.rules.recalculated(put(row, at, previous[row]), at)]

    return table.scattered(show, f"A few rows kept the {table.name(at)} of the row before them.")


def blank_number(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.summed if at not in table.calculated + table.copied)
    explanation = f"A few rows lost their {table.name(at)}, which the totals still count."
    return table.scattered(lambda row: [put(row, at, None)] if row[at] else None, explanation)


def booked_late(table: CleanTable) -> Fault:
    move = other_day(table)
    explanation = "A few rows were booked on the following day."
    return table.scattered(lambda row: [moved] if (moved := move(row)) else None, explanation)


def day_month_swap(table: CleanTable) -> Fault:
    at = table.pick(at for at in table.grouped if at == table.layout.date)

    def show(row: Row) -> list[Row] | None:
        try:
            day = date.fromisoformat(str(row[at])[:10])
            swapped = day.replace(month=day.day, day=day.month)
        except ValueError:
            return None
        return [put(row, at, swapped.isoformat() + row[at][10:])]

    return table.scattered(show, "A few dates had their day and month the wrong way round.")


KINDS = (
    transposed_digits,
    wrong_digit,
    extra_zero,
    dropped_digit,
    lost_sign,
    previous_rows_value,
    blank_number,
    booked_late,
    day_month_swap,
)
