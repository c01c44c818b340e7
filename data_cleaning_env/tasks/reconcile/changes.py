"""Compares a table with how it started, by what its rows say and not by their ids."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from data_cleaning_env.tasks.reconcile.checks.layout import Row, differing

State = Literal["right", "wrong", "untouched"]

# Past so many added rows, they are no longer matched with the rows that they resemble.
MOST_MATCHED = 100


class Answer(NamedTuple):
    """One item's rows at the start, and the row, if any, that should take their place."""

    ids: tuple[int, ...]
    shown: tuple[Row, ...]
    true: Row | None


class Changes:
    """The rows that went and the rows that came. `settle` takes out those that answer an item.

    Args:
        before: The rows at the start that are no longer there under their id, without their feed.
        after: The rows that were not there under their id at the start, likewise.
    """

    def __init__(self, before: Mapping[int, Row], after: Mapping[int, Row]) -> None:
        self.gone, self.new = dict(before), dict(after)
        self._gone_ids, self._new_ids = _by_content(before), _by_content(after)
        for row in after.values():
            if self._ids(self._gone_ids, self.gone, row):
                self._take_gone(row)
                self._take_new(row)

    def settle(
        self, answers: Sequence[Answer], ungraded_ids: Iterable[int], reused: Container[int] = ()
    ) -> list[State]:
        """What is left afterwards is damage. A row under a `reused` id is no try at its item."""
        right = [self._take_if_right(answer) for answer in answers]
        for id in sorted(ungraded_ids):
            self._take_ungraded(id)
        return [
            "right" if is_right else "wrong" if self._take_attempt(answer, reused) else "untouched"
            for answer, is_right in zip(answers, right, strict=True)
        ]

    def pair_reinserted(self) -> None:
        """A row that was deleted, and inserted again in another form, was changed."""
        added = [id for id in self.new if id not in self.gone]
        if len(added) > MOST_MATCHED:
            return
        for id in sorted(self.gone.keys() - self.new.keys()):
            alike = (each for each in added if resembles(self.new[each], self.gone[id]))
            if (other := next(alike, None)) is not None:
                added.remove(other)
                self.new[id] = self.new.pop(other)

    def _take_if_right(self, answer: Answer) -> bool:
        surplus = list(answer.shown)
        if is_shown := answer.true in surplus:
            surplus.remove(answer.true)
        needed = None if is_shown else answer.true
        if needed is not None and not self._ids(self._new_ids, self.new, needed):
            return False
        counts = Counter(surplus).items()
        if any(len(self._ids(self._gone_ids, self.gone, row)) < count for row, count in counts):
            return False
        for row in surplus:
            self._take_gone(row, answer.ids)
        if needed is not None:
            self._take_new(needed, answer.ids)
        return True

    def _take_ungraded(self, id: int) -> None:
        """It may have been changed in place, or deleted and inserted in another form."""
        if (old := self.gone.pop(id, None)) is None or self.new.pop(id, None) is not None:
            return
        if len(self.new) <= MOST_MATCHED:
            for other in [each for each, row in self.new.items() if resembles(row, old)][:1]:
                del self.new[other]

    def _take_attempt(self, answer: Answer, reused: Container[int]) -> bool:
        touched = [id for id in answer.ids if id in self.gone]
        for id in touched:
            del self.gone[id]
            if id not in reused:
                self.new.pop(id, None)
        if answer.true is not None and self._ids(self._new_ids, self.new, answer.true):
            self._take_new(answer.true)
            return True
        return bool(touched)

    def _take_gone(self, row: Row, preferred: Sequence[int] = ()) -> None:
        del self.gone[_first(self._ids(self._gone_ids, self.gone, row), preferred)]

    def _take_new(self, row: Row, preferred: Sequence[int] = ()) -> None:
        del self.new[_first(self._ids(self._new_ids, self.new, row), preferred)]

    @staticmethod
    def _ids(index: Mapping[Row, list[int]], left: Mapping[int, Row], row: Row) -> list[int]:
        return [id for id in index.get(row, ()) if id in left]


def resembles(row: Row, other: Row) -> bool:
    return 2 * len(differing(row, other)) <= len(row)


def _by_content(rows: Mapping[int, Row]) -> Mapping[Row, list[int]]:
    index = defaultdict(list)
    for id, row in rows.items():
        index[row].append(id)
    return index


def _first(ids: Sequence[int], preferred: Sequence[int]) -> int:
    return next((id for id in ids if id in preferred), ids[0])
