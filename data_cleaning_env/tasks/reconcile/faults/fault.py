"""A planted fault, and the clean table that it is drawn from."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row
from data_cleaning_env.tasks.reconcile.checks.totals import sort_key

ChoiceT = TypeVar("ChoiceT")

# The sizes of faults are given for a table of this many rows.
USUAL_ROWS = 1500
_FEWEST_IN_PERIOD = 6


class Item(NamedTuple):
    """One graded row.

    Args:
        source: The true row's place among the clean rows. None for a row that does not belong.
        shown: What the table has in its place: one wrong row, two versions, or nothing.
    """

    source: int | None
    shown: tuple[Row, ...]


@dataclass(frozen=True)
class Fault:
    """What one kind did.

    Args:
        explanation: For the final grade.
        span: For a fault that follows one rule, all the rows that the rule covers. Such a fault
            stands or is redrawn whole, since a hole in it would mislead.
    """

    items: tuple[Item, ...]
    explanation: str
    span: tuple[int, ...] = ()


class Period(NamedTuple):
    rows: tuple[int, ...]
    # As in "feed tower, from 2013-03-01 to 2013-03-04".
    words: str


class NotApplicable(Exception):
    """This draw found no place for its kind."""


class CleanTable:
    """The true rows, and the choices that kinds of fault make among them."""

    def __init__(
        self,
        layout: Layout,
        evidence: Evidence,
        rows: Sequence[Row],
        spare: Sequence[Row],
        rng: random.Random,
    ) -> None:
        self.layout, self.evidence, self.rules = layout, evidence, evidence.rules
        self.rows, self.spare, self.rng = rows, spare, rng
        # The data's own exceptions to its rules. No fault is planted in them.
        self.exceptions = self._exceptions()
        self.taken: set[int] = set()
        self.spanned: set[int] = set()
        self.summed = list(evidence.totals.slots)
        self.grouped = list(dict.fromkeys(at for by in evidence.totals.by for at in by))
        self.calculated = list(dict.fromkeys(at for f in self.rules.formulas for at in f.columns))
        self.copied = list(dict.fromkeys(at for each in self.rules.lookups for at in each.copies))
        self.numbers = [
            at
            for at in dict.fromkeys(self.summed + self.calculated)
            if layout.fields[at].role == "number"
        ]
        results = [each.target for each in self.rules.formulas]
        # Numbers that are neither looked up nor a result, so that a slip in them breaks no rule.
        self.entered = [at for at in self.numbers if at not in self.copied and at not in results]
        self.clocks = [
            at
            for at in dict.fromkeys(self.calculated + self.copied)
            if layout.fields[at].role == "clock"
        ]
        order = layout.places(filter(None, (layout.schema.date, layout.schema.sequence)))
        self.in_order = sorted(
            range(len(rows)), key=lambda n: sort_key([rows[n][at] for at in order])
        )

    def _exceptions(self) -> set[int]:
        found = {n for n, row in enumerate(self.rows) if self.evidence.is_broken(row)}
        if self.layout.unique:
            by_key = self.groups(self.layout.key_columns).values()
            found.update(n for places in by_key if len(places) > 1 for n in places)
        return found

    def groups(self, columns: Sequence[int]) -> dict[Row, list[int]]:
        found = defaultdict(list)
        for n, row in enumerate(self.rows):
            found[tuple([row[at] for at in columns])].append(n)
        return found

    def name(self, at: int) -> str:
        return self.layout.fields[at].name

    def pick(self, choices: Iterable[ChoiceT]) -> ChoiceT:
        if not (listed := list(choices)):
            raise NotApplicable
        return self.rng.choice(listed)

    def values(self, at: int) -> list[object]:
        """A column's values, each as often as it occurs, without NULLs."""
        return [row[at] for row in self.rows if row[at] is not None]

    def few(self) -> int:
        """How many rows a scattered fault has. In a large table they are only harder to find."""
        share = min(1, len(self.rows) / USUAL_ROWS)
        return max(2, round(self.rng.uniform(5, 10) * math.sqrt(share)))

    def free_rows(self) -> Iterator[int]:
        """Those with no fault yet, in a random order."""
        for n in self.rng.sample(range(len(self.rows)), len(self.rows)):
            if n not in self.taken and n not in self.exceptions:
                yield n

    def period(self, share: float = 1) -> Period:
        """A run of one feed's rows in order of time. It may begin and end within a day."""
        layout, rng = self.layout, self.rng
        scope = rng.choice(layout.scopes) if layout.scopes else None
        sample = rng.choice(self.rows)
        rows = [n for n in self.in_order if scope is None or self.rows[n][scope] == sample[scope]]
        words = [] if scope is None else [f"{self.name(scope)} {sample[scope]}"]
        if (date := layout.date) is not None:
            scale = min(len(self.rows), math.sqrt(len(self.rows) * USUAL_ROWS))
            size = max(_FEWEST_IN_PERIOD, round(scale * share * rng.uniform(0.02, 0.05)))
            start = rng.randint(0, max(0, len(rows) - size))
            chosen = rows[start : start + size]
            days = dict.fromkeys(self.rows[n][date] for n in chosen)
            if not layout.schema.sequence or rng.random() < 0.5:
                chosen = [n for n in rows if self.rows[n][date] in days]
            rows = chosen
            words.append(f"from {self.rows[rows[0]][date]} to {self.rows[rows[-1]][date]}")
        if 2 * len(rows) > len(self.rows):
            raise NotApplicable
        return Period(tuple(rows), ", ".join(words))

    def throughout(self, period: Period, change: Callable[[Row], Row], what: str) -> Fault:
        """A fault that changes every row of a period in the same way."""
        if not self.spanned.isdisjoint(period.rows):
            raise NotApplicable
        changed = ((n, change(self.rows[n])) for n in period.rows if n not in self.exceptions)
        items = tuple(Item(n, (row,)) for n, row in changed if row != self.rows[n])
        return Fault(items, f"{what} ({period.words}).", period.rows)

    def scattered(self, show: Callable[[Row], Sequence[Row] | None], explanation: str) -> Fault:
        """A fault in a few rows anywhere. `show` gives None for a row that does not suit it."""
        items, wanted = [], self.few()
        for n in self.free_rows():
            shown = show(self.rows[n])
            if shown is not None and list(shown) != [self.rows[n]]:
                items.append(Item(n, tuple(shown)))
                if len(items) == wanted:
                    break
        return Fault(tuple(items), explanation)


Kind = Callable[[CleanTable], Fault]
