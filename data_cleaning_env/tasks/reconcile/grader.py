"""Grades the fact table against its certified answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from data_cleaning_env.records.dataset import Assessment, DataRow, TableRows, Tally
from data_cleaning_env.tasks.reconcile.changes import (
    MOST_MATCHED,
    Answer,
    Changes,
    State,
    resembles,
)
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row, differing


@dataclass(frozen=True)
class GradedKind:
    """One fault's certified answers.

    Args:
        ungraded: How many more of its items the visible tables do not settle.
        follows_rule: Whether one rule made all of its items.
    """

    name: str
    explanation: str
    answers: Sequence[Answer]
    ungraded: int
    follows_rule: bool


class ReconcileGrader:
    """A row counts by what it says, so it may be updated, or deleted and inserted again.

    Args:
        layout: The fact table's.
        start: Its rows as the agent first sees them, with their ids.
        kinds: The faults.
        ungraded_ids: Rows that count neither way, whatever becomes of them.
        held: The rows that the loader set aside.
    """

    def __init__(
        self,
        layout: Layout,
        start: Sequence[DataRow],
        kinds: Sequence[GradedKind],
        ungraded_ids: frozenset[int],
        held: Sequence[Row] = (),
    ) -> None:
        self._layout, self._kinds, self._ungraded_ids = layout, kinds, ungraded_ids
        self._start = _by_id(start)
        self._answers = [answer for kind in kinds for answer in kind.answers]
        # The rows that a guess may aim at.
        self._targets = [*map(layout.content, held), *(a.true for a in self._answers if a.true)]
        self._smallest_first = sorted(kinds, key=lambda kind: len(kind.answers))
        self._columns = {kind.name: _wrong_columns(kind) for kind in kinds}
        self._rules = {kind.name: self._rule(kind) for kind in kinds if kind.follows_rule}

    def assess(self, tables: TableRows) -> Assessment:
        start, now = self._start, _by_id(tables[self._layout.schema.table])
        before = {id: self._content(row) for id, row in start.items() if now.get(id) != row}
        after = {id: self._content(row) for id, row in now.items() if start.get(id) != row}
        changes = Changes(before, after)
        states = iter(changes.settle(self._answers, self._ungraded_ids, self._reused(after)))
        changes.pair_reinserted()
        harmed: dict[str | None, list[int]] = defaultdict(list)
        for id in sorted(changes.gone.keys() | changes.new.keys()):
            harmed[self._charged(id, changes)].append(id)
        harmed[None] += self._relabelled(before, after, now)
        tallies = [
            self._tally(kind, [next(states) for _ in kind.answers], harmed[kind.name], changes)
            for kind in self._kinds
        ]
        return Assessment(tallies, len(harmed[None]), self._harm(harmed[None], changes))

    def _content(self, row: DataRow) -> Row:
        return self._layout.content(self._layout.encode(row[1:]))

    def _reused(self, after: Mapping[int, Row]) -> set[int]:
        """Faulty rows that were overwritten with a guess at another row.

        As a wrong try at a large kind, it would cost less than it may gain in a small one.
        """
        key, reused = self._layout.key, set()
        for answer in self._answers:
            own = [*answer.shown, *([answer.true] if answer.true else [])]
            for id in answer.ids:
                if (row := after.get(id)) and key(row) not in map(key, own):
                    distance = min(len(differing(row, each)) for each in own)
                    if any(len(differing(row, each)) < distance for each in self._targets):
                        reused.add(id)
        return reused

    def _relabelled(
        self, before: Mapping[int, Row], after: Mapping[int, Row], now: Mapping[int, DataRow]
    ) -> list[int]:
        """Sound rows that were only given another feed."""
        if (feed := self._layout.feed) is None:
            return []
        excused = self._ungraded_ids.union(*(answer.ids for answer in self._answers))
        return [
            id
            for id, row in before.items()
            if after.get(id) == row and id not in excused
            if now[id][feed + 1] != self._start[id][feed + 1]
        ]

    def _charged(self, id: int, changes: Changes) -> str | None:
        """The kind that this harm could have been a guess at: the one where a hit pays most."""
        old, new = changes.gone.get(id), changes.new.get(id)
        kinds: Iterable[GradedKind] = self._smallest_first
        if old is not None and new is not None:
            steps = self._steps(id, old, new)
            for name, rule in self._rules.items():
                if not rule.isdisjoint(steps):
                    return name
            columns = differing(old, new)
            kinds = (kind for kind in kinds if not self._columns[kind.name].isdisjoint(columns))
        elif new is None:
            kinds = (
                kind for kind in kinds if len(kind.answers[0].shown) > bool(kind.answers[0].true)
            )
        elif len(changes.new) <= MOST_MATCHED:
            # It may be a second try at a row that was mended.
            kinds = (kind for kind in kinds if not kind.answers[0].shown or _resembles(new, kind))
        return next((kind.name for kind in kinds), None)

    def _rule(self, kind: GradedKind) -> set[Hashable]:
        """The steps that mend most of a kind's items. On a sound row they are its rule overrun."""
        steps = Counter(
            step
            for answer in kind.answers
            if answer.shown and answer.true
            for step in self._steps(answer.ids[0], answer.shown[0], answer.true)
        )
        return {step for step, count in steps.items() if 2 * count > len(kind.answers)}

    def _steps(self, id: int, old: Row, new: Row) -> list[Hashable]:
        """Each changed number's difference and ratio, with the row's feed."""
        scope = tuple(self._start[id][at + 1] for at in self._layout.scopes[:1])
        return [
            (scope, at, step)
            for at in differing(old, new)
            if isinstance(old[at], int) and isinstance(new[at], int)
            for step in (new[at] - old[at], f"{new[at] / (old[at] or 1):.2g}")
        ]

    def _tally(
        self, kind: GradedKind, states: Sequence[State], harmed: Sequence[int], changes: Changes
    ) -> Tally:
        def misses() -> Iterator[str]:
            yield from self._harm(harmed[:3], changes)
            for answer, state in zip(kind.answers, states, strict=True):
                if state != "right":
                    yield f"{'Wrong' if state == 'wrong' else 'Missed'}: {self._due(answer)}."
            yield from self._harm(harmed[3:], changes)

        right, wrong = states.count("right"), states.count("wrong") + len(harmed)
        return Tally(
            kind.name, len(states), right, wrong, kind.ungraded, kind.explanation, misses()
        )

    def _due(self, answer: Answer) -> str:
        ids = " and ".join(map(str, sorted(answer.ids)))
        if answer.true is None:
            return f"row {ids} does not belong"
        if not answer.shown:
            return f"a row is missing, with {self._cells(answer.true, self._layout.key_columns)}"
        columns = sorted({at for row in answer.shown for at in differing(row, answer.true)})
        cells = self._cells(answer.true, columns)
        if len(answer.shown) == 1:
            return f"row {ids} should have {cells}, not {self._cells(answer.shown[0], columns)}"
        return f"rows {ids} are one row" + (f", with {cells}" if cells else "")

    def _harm(self, ids: Iterable[int], changes: Changes) -> Iterator[str]:
        for id in ids:
            old, new = changes.gone.get(id), changes.new.get(id)
            if old is not None and new is not None:
                yield f"Row {id} was sound, with {self._cells(old, differing(old, new))}."
            elif old is not None:
                yield f"Row {id} was sound, and was deleted."
            elif new is not None:
                yield f"Row {id} was added, and does not belong."
            else:
                yield f"Row {id} was sound, and its {self._layout.schema.feed} was changed."

    def _cells(self, row: Row, columns: Iterable[int]) -> str:
        values, names = self._layout.decode(row), self._layout.schema.names
        return ", ".join(
            f"{names[at]} {'NULL' if values[at] is None else values[at]}" for at in columns
        )


def _by_id(rows: Iterable[DataRow]) -> dict[int, DataRow]:
    return {int(row[0] or 0): row for row in rows}


def _wrong_columns(kind: GradedKind) -> set[int]:
    pairs = ((row, answer.true) for answer in kind.answers for row in answer.shown)
    return {at for row, true in pairs if true is not None for at in differing(row, true)}


def _resembles(row: Row, kind: GradedKind) -> bool:
    return any(answer.true and resembles(row, answer.true) for answer in kind.answers)
