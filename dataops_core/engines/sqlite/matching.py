"""The functions that a workspace adds for fuzzy matching."""

import json
import re
import sys

from rapidfuzz.distance import JaroWinkler

from dataops_core.engines.sqlite.helpers import Calls, Helper

_WORD = re.compile(r"[^\W_]+")
# Only this much of a text is compared, which bounds a call and what is remembered of it.
_COMPARED_CHARS = 255
_DECIMALS = 4


def _words(calls: Calls, text: str) -> str:
    calls.charge(4 + len(text) // 10)
    return json.dumps(_WORD.findall(text.lower()), ensure_ascii=False, separators=(",", ":"))


def _jaro_winkler(calls: Calls, first: str, second: str) -> float:
    found = JaroWinkler.similarity(first[:_COMPARED_CHARS], second[:_COMPARED_CHARS])
    return round(found, _DECIMALS)


def _similarity(calls: Calls, first: str, second: str) -> float:
    ours, theirs = (calls.remembered(_trigrams, text[:_COMPARED_CHARS]) for text in (first, second))
    common = len(ours & theirs)
    return round(common / (len(ours) + len(theirs) - common), _DECIMALS) if common else 0.0


def _trigrams(text: str) -> frozenset[str]:
    padded = [f"  {word} " for word in _WORD.findall(text.lower())]
    return frozenset(
        sys.intern(word[at : at + 3]) for word in padded for at in range(len(word) - 2)
    )


MATCHING_HELPERS = (
    Helper(
        "similarity(a, b)",
        "0 to 1, the share of trigrams in common, whatever the case and word order",
        _similarity,
    ),
    Helper("jaro_winkler_similarity(a, b)", "0 to 1, for short names", _jaro_winkler),
    Helper("words(text)", "its words in lower case, as a JSON array for json_each", _words),
)
