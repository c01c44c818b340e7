"""How well two rows fit each other, by their names and by their figures."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

WORD = re.compile(r"(?i:\bw/o\b)|[^\W_]+(?:['’][^\W_]+)*")
NO_VOWELS = str.maketrans("", "", "aeiouAEIOU")
TYPO_LETTERS = 4
# A cut may fall on a comma and a space, which are then trimmed.
TRIMMED_CHARS = 2
_STOP_WORDS = frozenset({"and", "of", "the"})

# Honest figures are within this share of each other, as the brief says.
HONEST_GAP = 0.2
# A gap counts against a rival only when it is well past what the brief allows.
CLEAR_GAP = 0.28
# A figure is a copy within this share, which allows for an inexact factor between units.
COPY_GAP = 0.003
CELL_TOLERANCE = 0.02
# Shares of an angle are taken of this many degrees, since its size says nothing of its accuracy.
ANGLE_SCALE = 0.25

# Costs. One decisive piece of evidence is worth `MARGIN`: a missing word, a figure that is far
# off, or agreement on a figure that is precise. Agreement on a rounded one is worth half.
MARGIN = 4
PRECISE, ROUNDED, NEUTRAL, FAR = -MARGIN, -MARGIN // 2, 0, MARGIN


@lru_cache(maxsize=1 << 16)
def token(word: str) -> str:
    """A word without case, accents or punctuation. A word that says nothing gives ""."""
    letters = unicodedata.normalize("NFKD", word.upper().lower())
    plain = "".join(filter(str.isalnum, letters))
    return "" if plain in _STOP_WORDS else plain


def tokens(name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(token, WORD.findall(name))))


def may_stand_for(written: str, word: str) -> bool:
    """Whether the first is the second with letters left out, or with one typing error."""
    return written[0] == word[0] and (
        LCSseq.similarity(written, word) == len(written)
        or (len(word) >= TYPO_LETTERS and OSA.distance(written, word) == 1)
    )


def may_share_a_word(first: str, second: str) -> bool:
    """For two words that may both be shortened, each in its own way."""
    ours, theirs = first[1:].translate(NO_VOWELS), second[1:].translate(NO_VOWELS)
    return (
        may_stand_for(first, second)
        or may_stand_for(second, first)
        or (first[0] == second[0] and (ours.startswith(theirs) or theirs.startswith(ours)))
    )


class Reading(NamedTuple):
    """A figure in the master's unit, and how far its source's rounding may have moved it."""

    value: float
    slack: float = 0.0


Readings = tuple[Reading | None, ...]


@dataclass(frozen=True, slots=True)
class Precision:
    """How one column's figures are compared."""

    decimals: int
    is_angle: bool = False

    @property
    def step(self) -> float:
        return 1 / 10.0**self.decimals

    def scale(self, value: float) -> float:
        return ANGLE_SCALE if self.is_angle else abs(value)

    def tolerance(self, reading: Reading) -> float:
        rounding = max(reading.slack, self.step / 2)
        return CELL_TOLERANCE * self.scale(reading.value) + 1.001 * rounding

    def shows_unit(self, value: float) -> bool:
        """Whether a figure is large enough that rounding cannot hide what unit it is in."""
        return abs(value) >= 20 * self.step

    def cost(
        self, a: Reading | None, b: Reading | None, gap: float = CLEAR_GAP, copy: float = COPY_GAP
    ) -> int:
        if a is None or b is None:
            return NEUTRAL
        slack = a.slack + b.slack
        difference = abs(a.value - b.value) - slack
        scale = ANGLE_SCALE if self.is_angle else max(abs(a.value), abs(b.value))
        if difference <= copy * scale:
            blur = max(slack, self.step / 2)
            return PRECISE if blur <= 0.01 * scale else ROUNDED if blur <= 0.03 * scale else NEUTRAL
        return FAR if difference > gap * scale and difference > gap * scale + self.step else NEUTRAL


class Record(NamedTuple):
    """One row, with its source's habits undone.

    Args:
        words: The tokens of its name, as written.
        figures: One for each of the master's numeric columns.
        is_cut: Whether its name fills its field, so that the end may be lost.
        is_full: Whether its words are known to be spelt out.
        omits: The words that its source always leaves out.
    """

    words: tuple[str, ...]
    figures: Readings
    is_cut: bool = False
    is_full: bool = False
    omits: frozenset[str] = frozenset()


class Fit(NamedTuple):
    """One row beside another.

    Args:
        extra: Its words that the other lacks.
        lacking: The other's words that it lacks.
        name_cost: 0 if only a known habit explains the difference between the names.
        figure_costs: One for each column.
    """

    extra: int
    lacking: int
    name_cost: int
    figure_costs: tuple[int, ...]

    @property
    def cost(self) -> int:
        return self.name_cost + sum(self.figure_costs)

    @property
    def agreement(self) -> int:
        """What the figures that agree are worth."""
        return -sum(cost for cost in self.figure_costs if cost < 0)

    def beats(self, rival: "Fit") -> bool:
        """No worse on names or on figures, so that any weighing of the two agrees."""
        return (
            self.name_cost <= rival.name_cost
            and sum(self.figure_costs) <= sum(rival.figure_costs)
            and self.cost + MARGIN <= rival.cost
        )


def compare_names(row: Record, other: Record) -> tuple[int, int]:
    """How many words of each the other does not account for."""
    theirs = list(other.words)
    mine = []
    for word in row.words:
        if word in theirs:
            theirs.remove(word)
        else:
            mine.append(word)
    matches = may_stand_for if other.is_full else may_share_a_word
    extra = matched = 0
    explained: set[int] = set()
    for word in mine:
        initial, is_found = word[0], False
        for at, each in enumerate(theirs):
            if each[0] == initial and matches(word, each):
                is_found = True
                explained.add(at)
        if is_found:
            matched += 1
        elif not (other.omits and is_among(word, other.omits)):
            extra += 1
    if not row.omits:
        return extra, len(theirs) - min(len(explained), matched)
    needed = {
        at
        for at, word in enumerate(theirs)
        if not (word in row.omits if other.is_full else is_among(word, row.omits))
    }
    return extra, len(needed) - min(len(explained & needed), matched)


@lru_cache(maxsize=1 << 14)
def is_among(written: str, words: frozenset[str]) -> bool:
    return any(may_stand_for(written, word) for word in words)


def _figure_costs(
    ours: Readings, theirs: Readings, precisions: Sequence[Precision], gap: float = CLEAR_GAP
) -> tuple[int, ...]:
    return tuple(
        [
            NEUTRAL if a is None else precision.cost(a, b, gap)
            for a, b, precision in zip(ours, theirs, precisions, strict=True)
        ]
    )


def fit(
    row: Record, other: Record, precisions: Sequence[Precision], gap: float = CLEAR_GAP
) -> Fit | None:
    """None unless the two may be one thing: one name may lack words, and one figure be wrong."""
    extra, lacking = compare_names(row, other)
    if extra and lacking:
        return None
    costs = _figure_costs(row.figures, other.figures, precisions, gap)
    if costs.count(FAR) > 1:
        return None
    odd = (0 if other.is_cut else extra) + (0 if row.is_cut else lacking)
    return Fit(extra, lacking, MARGIN if odd else 0, costs)
