"""Finds every record that a row may fit, without comparing it with them all.

A set of records is an integer with a bit for each, so that one operation filters thousands.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from data_cleaning_env.tasks.merge.bitsets import once_and_twice
from data_cleaning_env.tasks.merge.evidence import CLEAR_GAP, Precision, Reading, Record, is_among
from data_cleaning_env.tasks.merge.vocabulary import Vocabulary

_BUCKETS = 64


class _FigureIndex:
    def __init__(self, values: list[float], precision: Precision) -> None:
        self._precision = precision
        self._edges = sorted(values)[:: max(1, len(values) // _BUCKETS)]
        # For each bucket, the records that lie wholly above it, and those wholly below it.
        self._above = [0] * (len(self._edges) + 1)
        self._below = [0] * (len(self._edges) + 1)

    def _span(self, value: float, reach: float) -> tuple[int, int]:
        # A gap is a share of the larger figure, which may be the other one.
        reach /= 1 - CLEAR_GAP
        return bisect_right(self._edges, value - reach), bisect_right(self._edges, value + reach)

    def add(self, reading: Reading, bit: int) -> None:
        low, high = self._span(*reading)
        self._above[:low] = [each | bit for each in self._above[:low]]
        self._below[high + 1 :] = [each | bit for each in self._below[high + 1 :]]

    def far_from(self, reading: Reading) -> int:
        reach = CLEAR_GAP * self._precision.scale(reading.value) + self._precision.step
        low, high = self._span(reading.value, reach + reading.slack)
        return self._below[low] | self._above[high]


class Blocking:
    """An index of records, which never leaves out one that `evidence.fit` would accept.

    Args:
        precisions: One for each column.
        typical: Records whose figures are spread as those of the indexed ones will be.
        optional: The words that any source leaves out.
        is_full: Whether the indexed records' words are spelt out.
    """

    def __init__(
        self,
        precisions: Sequence[Precision],
        typical: Sequence[Record],
        optional: frozenset[str],
        *,
        is_full: bool,
    ) -> None:
        self.records: list[Record] = []
        self._all = self._omitting = 0
        self._figures = [
            _FigureIndex([f.value for each in typical if (f := each.figures[at])], precision)
            for at, precision in enumerate(precisions)
        ]
        self._optional, self._vocabulary = optional, Vocabulary(is_full)
        self._having: dict[str, int] = defaultdict(int)
        # By initial: the records with such a word that no source leaves out.
        self._needing: dict[str, int] = defaultdict(int)
        # Until the next record is added.
        self._by_word: dict[str, int] = {}

    def add(self, record: Record) -> None:
        bit = 1 << len(self.records)
        self.records.append(record)
        self._all |= bit
        self._by_word.clear()
        for reading, index in zip(record.figures, self._figures, strict=True):
            if reading is not None:
                index.add(reading, bit)
        for word in record.words:
            if word not in self._having:
                self._vocabulary.add(word)
            self._having[word] |= bit
            if not is_among(word, self._optional):
                self._needing[word[0]] |= bit
        if record.omits:
            self._omitting |= bit

    def _matching(self, word: str) -> int:
        if word not in self._by_word:
            found = self._vocabulary.matches(word)
            self._by_word[word] = reduce(or_, map(self._having.__getitem__, found), 0)
        return self._by_word[word]

    def candidates(self, row: Record) -> int:
        """Those that may have all its words or no others, with one figure at most far off."""
        figures = zip(row.figures, self._figures, strict=True)
        _, far_twice = once_and_twice(index.far_from(each) for each, index in figures if each)
        holding_row, unexplained = self._all, dict(self._needing)
        for word in row.words:
            matching = self._matching(word)
            holding_row &= matching | (self._omitting if is_among(word, self._optional) else 0)
            unexplained[word[0]] = unexplained.get(word[0], 0) & ~matching
        saying_more = reduce(or_, unexplained.values(), 0)
        return (holding_row | (self._all ^ saying_more)) & ~far_twice
