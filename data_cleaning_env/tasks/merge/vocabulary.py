"""Finds the words that a written word may be, in a list that grows."""

from collections import defaultdict

from data_cleaning_env.tasks.merge.evidence import NO_VOWELS, may_share_a_word, may_stand_for


class Vocabulary:
    """
    Args:
        is_full: Whether its words are spelt out, and not shortened as a written word may be.
    """

    def __init__(self, is_full: bool) -> None:
        self._is_full = is_full
        # By initial: each word with its letters.
        self._words: dict[str, list[tuple[str, int]]] = defaultdict(list)
        # By written word: how many words have been searched, and those that matched.
        self._searched: dict[str, tuple[int, list[str]]] = {}

    def add(self, word: str) -> None:
        self._words[word[0]].append((word, self._letters(word)))

    def matches(self, written: str) -> list[str]:
        words = self._words[written[0]]
        searched, found = self._searched.get(written, (0, []))
        if searched < len(words):
            found += self._search(written, words[searched:])
            self._searched[written] = len(words), found
        return found

    def _search(self, written: str, words: list[tuple[str, int]]) -> list[str]:
        # A shortened or mistyped word has one letter at most that its original lacks.
        ours = self._letters(written)
        if self._is_full:
            near = [word for word, theirs in words if (ours & ~theirs).bit_count() < 2]
            return [word for word in near if may_stand_for(written, word)]
        near = [
            word
            for word, theirs in words
            if (ours & ~theirs).bit_count() < 2 or (theirs & ~ours).bit_count() < 2
        ]
        return [word for word in near if may_share_a_word(written, word)]

    def _letters(self, word: str) -> int:
        """A bit for each. Two shortened words may have kept different vowels."""
        letters = word if self._is_full else word.translate(NO_VOWELS)
        return sum({1 << ord(letter) % 30 for letter in letters})
