"""Finds the words that a written word may be, in a list that grows.

A set of words is an integer with a bit for each, so that few are compared letter by letter.
"""

from collections import defaultdict
from collections.abc import Iterable

from data_cleaning_env.tasks.merge.bitsets import members, once_and_twice
from data_cleaning_env.tasks.merge.evidence import NO_VOWELS, may_share_a_word, may_stand_for


class _Words:
    """Those with one initial."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.by_letter: dict[str, int] = defaultdict(int)
        self.by_length: dict[int, int] = defaultdict(int)

    def lacking(self, letters: Iterable[str]) -> tuple[int, int]:
        """Those that lack at least one of the letters, and at least two."""
        return once_and_twice(~self.by_letter.get(letter, 0) for letter in letters)


class Vocabulary:
    """
    Args:
        is_full: Whether its words are spelt out, and not shortened as a written word may be.
    """

    def __init__(self, is_full: bool) -> None:
        self._is_full = is_full
        self._by_initial: dict[str, _Words] = defaultdict(_Words)
        # By written word: how many words have been searched, and those that matched.
        self._searched: dict[str, tuple[int, list[str]]] = {}

    def add(self, word: str) -> None:
        known = self._by_initial[word[0]]
        bit = 1 << len(known.words)
        known.words.append(word)
        known.by_length[len(word)] |= bit
        for letter in self._letters(word):
            known.by_letter[letter] |= bit

    def matches(self, written: str) -> list[str]:
        known = self._by_initial[written[0]]
        searched, found = self._searched.get(written, (0, []))
        if searched < len(known.words):
            unsearched = (1 << len(known.words)) - (1 << searched)
            near = (known.words[at] for at in members(unsearched & self._near(written, known)))
            is_match = may_stand_for if self._is_full else may_share_a_word
            found += [word for word in near if is_match(written, word)]
            self._searched[written] = len(known.words), found
        return found

    def _near(self, written: str, known: _Words) -> int:
        """A shortened word has no letter that its original lacks, and a mistyped one has one."""
        letters = self._letters(written)
        lacking_one, lacking_two = known.lacking(letters)
        as_long = sum(known.by_length.get(len(written) + more, 0) for more in (-1, 0, 1))
        near = ~lacking_one | (as_long & ~lacking_two)
        if self._is_full:
            return near
        others = (having for letter, having in known.by_letter.items() if letter not in letters)
        adding_one, adding_two = once_and_twice(others)
        return near | ~adding_one | (as_long & ~adding_two)

    def _letters(self, word: str) -> set[str]:
        """Two shortened words may have kept different vowels."""
        return set(word if self._is_full else word.translate(NO_VOWELS))
