"""The functions that a workspace adds for fuzzy matching."""

import json
import re

from rapidfuzz.distance import JaroWinkler

from dataops_core.engines.sqlite.helpers import Calls, Helper

_WORD = re.compile(r"[^\W_]+")
# Only this much of a text is compared, which bounds a call and what is remembered of it.
_COMPARED_CHARS = 255
_DECIMALS = 4
_MOST_KEPT = 20_000


def _words(calls: Calls, text: str) -> str:
    calls.charge(4 + len(text) // 10)
    return json.dumps(_WORD.findall(text.lower()), ensure_ascii=False, separators=(",", ":"))


def _jaro_winkler(calls: Calls, first: str, second: str) -> float:
    found = JaroWinkler.similarity(first[:_COMPARED_CHARS], second[:_COMPARED_CHARS])
    return round(found, _DECIMALS)


class _Trigrams:
    """Each text's trigrams as the bits of a number. In a join, a text is met many times."""

    def __init__(self, calls: Calls) -> None:
        self._charge = calls.charge
        self._bits: dict[str, int] = {}
        self._texts: dict[str, tuple[int, int]] = {}

    def similarity(self, first: str, second: str) -> float:
        if len(self._bits) > _MOST_KEPT or len(self._texts) > _MOST_KEPT:
            self._bits, self._texts = {}, {}
        ours, our_count = self._texts.get(first) or self._split(first)
        theirs, their_count = self._texts.get(second) or self._split(second)
        common = (ours & theirs).bit_count()
        return round(common / (our_count + their_count - common), _DECIMALS) if common else 0.0

    def _split(self, text: str) -> tuple[int, int]:
        self._charge(4 + len(text))
        mask = 0
        for word in _WORD.findall(text.lower()):
            padded = f"  {word} "
            for at in range(len(word) + 1):
                mask |= 1 << self._bits.setdefault(padded[at : at + 3], len(self._bits))
        self._texts[text] = mask, mask.bit_count()
        return self._texts[text]


def _similarity(calls: Calls, first: str, second: str) -> float:
    if "similarity" not in calls.kept:
        calls.kept["similarity"] = _Trigrams(calls)
    calls.charge(3)
    trigrams: _Trigrams = calls.kept["similarity"]
    return trigrams.similarity(first[:_COMPARED_CHARS], second[:_COMPARED_CHARS])


MATCHING_HELPERS = (
    Helper(
        "similarity(a, b)",
        "0 to 1, the share of trigrams in common, whatever the case and word order",
        _similarity,
    ),
    Helper("jaro_winkler_similarity(a, b)", "0 to 1, for short names", _jaro_winkler),
    Helper("words(text)", "its words in lower case, as a JSON array for json_each", _words),
)
