"""The rules that one row keeps by itself, and every way to make a row keep them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from data_cleaning_env.records.dataset import DataTable
from data_cleaning_env.tasks.reconcile.checks.layout import (
    MINUTES_A_DAY,
    Layout,
    Row,
    clock_after,
    differing,
    encode,
    minutes,
    put,
)
from data_cleaning_env.tasks.reconcile.model import Formula, Lookup

# A clock says nothing of the day. A gap of more than this the other way is read as next day's.
_MOST_MINUTES_EARLY = 240
# One fault reaches through at most this many rules: a timetable, then two delays.
_MOST_STEPS = 3
# So many other keys that fit a row are enough to stand as its rivals.
_MOST_KEYS = 3


def _rounded(numerator: int, denominator: int) -> int:
    """The nearest integer to the quotient, with halves away from zero."""
    size = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return size if (numerator < 0) == (denominator < 0) else -size


class FormulaRule:
    def __init__(self, layout: Layout, formula: Formula) -> None:
        self.columns = layout.places((formula.target, formula.left, formula.right))
        self.target, self.left, self.right = self.columns
        self._is_clock = layout.fields[self.target].role == "clock"
        self.is_product = formula.operator == "*"
        self._sign = -1 if formula.operator == "-" else 1
        self._scales: list[int] = [10 ** layout.fields[at].decimals for at in self.columns]

    def holds(self, row: Row) -> bool:
        values = target, left, right = row[self.target], row[self.left], row[self.right]
        if None in values:
            return values.count(None) > 1
        if self._is_clock:
            return bool(target == clock_after(left, self._sign * right))
        t, a, b = self._scales
        exact = left * right if self.is_product else left * b + self._sign * right * a
        return bool(2 * abs(exact * t - target * a * b) <= a * b)

    def solve(self, row: Row, at: int) -> int | None:
        """The nearest value of one column that the other two give, if they give one."""
        if any(row[other] is None for other in self.columns if other != at):
            return None
        target, left, right = row[self.target], row[self.left], row[self.right]
        sign, (t, a, b) = self._sign, self._scales
        if self._is_clock:
            if at == self.right:
                gap = sign * (minutes(target) - minutes(left)) + _MOST_MINUTES_EARLY
                return gap % MINUTES_A_DAY - _MOST_MINUTES_EARLY
            start, later = (left, sign * right) if at == self.target else (target, -sign * right)
            return clock_after(start, later)
        if at == self.target:
            exact = left * right if self.is_product else left * b + sign * right * a
            return _rounded(exact * t, a * b)
        if self.is_product:
            other = right if at == self.left else left
            return _rounded(target * a * b, other * t) if other else None
        if at == self.left:
            return _rounded((target * b - sign * right * t) * a, t * b)
        return _rounded(sign * (target * a - left * t) * b, t * a)

    def fixes(self, row: Row) -> Iterator[Row]:
        for at in self.columns:
            if (value := self.solve(row, at)) is not None:
                # Where the result is rounded, the next value may fit as well.
                near = (value,) if self._is_clock else (value, value - 1, value + 1)
                yield from filter(self.holds, (put(row, at, each) for each in near))


class Entry(NamedTuple):
    """One row of a reference table."""

    key: Row
    values: Row
    first: str
    last: str


class LookupRule:
    def __init__(self, layout: Layout, lookup: Lookup, table: DataTable) -> None:
        self.on, self.copies = layout.places(lookup.on), layout.places(lookup.copies)
        self.date = layout.date if lookup.valid else None
        self.columns = (*self.on, *self.copies)
        names = [*lookup.on.values(), *lookup.copies.values()]
        sources = [
            (layout.fields[at], table.column_names.index(name))
            for at, name in zip(self.columns, names, strict=True)
        ]
        bounds = [table.column_names.index(name) for name in lookup.valid or ()]
        self.entries: dict[Row, list[Entry]] = {}
        for row in table.rows:
            values = tuple([encode(field, row[at]) for field, at in sources])
            first, last = [row[at] for at in bounds] or (None, None)
            key, copied = values[: len(self.on)], values[len(self.on) :]
            entry = Entry(key, copied, str(first or ""), str(last or "~"))
            self.entries.setdefault(key, []).append(entry)
        self._by_rest: dict[int, Mapping[Row, list[Entry]]] = {}

    def key(self, row: Row) -> Row:
        return tuple([row[at] for at in self.on])

    def covers(self, entry: Entry, row: Row) -> bool:
        day = None if self.date is None else row[self.date]
        return day is None or entry.first <= day <= entry.last

    def find(self, row: Row) -> Entry | None:
        for entry in self.entries.get(self.key(row), ()):
            if self.covers(entry, row):
                return entry
        return None

    def holds(self, row: Row) -> bool:
        if entry := self.find(row):
            return entry.values == tuple([row[at] for at in self.copies])
        return None in self.key(row)

    def with_values(self, row: Row, values: Row) -> Row:
        changed = list(row)
        for at, value in zip(self.copies, values, strict=True):
            changed[at] = value
        return tuple(changed)

    def fixes(self, row: Row) -> Iterator[Row]:
        """The copies may be wrong, or a column of the key, or the date."""
        if entry := self.find(row):
            yield self.with_values(row, entry.values)
        key, values = self.key(row), tuple(row[at] for at in self.copies)
        for part, at in enumerate(self.on):
            others = self._entries_by_rest(part).get((put(key, part, None), values), ())
            fitting = [each for each in others if self.covers(each, row)]
            yield from (put(row, at, each.key[part]) for each in fitting[:_MOST_KEYS])
        if self.date is not None:
            for each in self.entries.get(key, ()):
                if each.values == values:
                    yield from (put(row, self.date, day) for day in (each.first, each.last))

    def _entries_by_rest(self, part: int) -> Mapping[Row, list[Entry]]:
        if part not in self._by_rest:
            index = self._by_rest[part] = defaultdict[Row, list[Entry]](list)
            for key, entries in self.entries.items():
                for entry in entries:
                    index[put(key, part, None), entry.values].append(entry)
        return self._by_rest[part]


class RowRules:
    def __init__(self, layout: Layout, tables: Mapping[str, DataTable]) -> None:
        self.layout = layout
        schema = layout.schema
        self.lookups = [LookupRule(layout, each, tables[each.table]) for each in schema.lookups]
        self.formulas = [FormulaRule(layout, each) for each in schema.formulas]
        self.all: list[LookupRule | FormulaRule] = [*self.lookups, *self.formulas]
        copies = [at for each in self.lookups for at in each.copies]
        ruled = dict.fromkeys([*(at for each in self.formulas for at in each.columns), *copies])
        forms = {at: (f.type, f.role, f.decimals) for at in ruled for f in [layout.fields[at]]}
        # Pairs of columns that a feed could mix up, since their values look alike.
        self.swappable = [
            (a, b)
            for a, b in combinations(ruled, 2)
            if forms[a] == forms[b] and forms[a][1] in ("number", "clock")
        ]

    def broken(self, row: Row) -> list[LookupRule | FormulaRule]:
        return [rule for rule in self.all if not rule.holds(row)]

    def completions(
        self, row: Row, locked: frozenset[int] = frozenset(), steps: int = _MOST_STEPS
    ) -> Iterator[Row]:
        """Each row that keeps all the rules and is reached by mending the broken ones in turn."""
        rule = next((rule for rule in self.all if not rule.holds(row)), None)
        if rule is None:
            yield row
        elif steps:
            for fixed in rule.fixes(row):
                changed = differing(row, fixed)
                if locked.isdisjoint(changed):
                    yield from self.completions(fixed, locked.union(changed), steps - 1)

    def recalculated(self, row: Row, at: int) -> Row:
        """What a system would store that took this column's value on trust."""
        for formula in self.formulas:
            if at in formula.columns:
                derived = formula.right if at == formula.target else formula.target
                if (value := formula.solve(row, derived)) is not None:
                    row = put(row, derived, value)
        return row

    def filled(self, known: Mapping[int, Any]) -> Row | None:
        """The whole row that these cells give by the rules, if they give every graded column."""
        row = tuple(known.get(at) for at in range(len(self.layout.fields)))
        unknown = set(self.layout.graded) - known.keys()
        for _ in self.all:
            for lookup in self.lookups:
                if unknown.isdisjoint((*lookup.on, lookup.date)) and (entry := lookup.find(row)):
                    row = lookup.with_values(row, entry.values)
                    unknown -= set(lookup.copies)
            for formula in self.formulas:
                if len(missing := unknown.intersection(formula.columns)) == 1:
                    (at,) = missing
                    row = put(row, at, formula.solve(row, at))
                    unknown -= {at} if row[at] is not None else set()
        agrees = all(row[at] == value for at, value in known.items())
        return row if agrees and not unknown and not self.broken(row) else None
