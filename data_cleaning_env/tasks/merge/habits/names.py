"""How a source writes every name."""

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from data_cleaning_env.tasks.merge.domains.domain import Domain
from data_cleaning_env.tasks.merge.evidence import NO_VOWELS, WORD, token, tokens

# A word is only replaced or left out if this many of a source's rows can show that it is.
_WITNESSES = 10
_LONG_WORD = 5
_NEGATED = re.compile(r"(with)out|(w)o|(\w{3,})less")


class Word(NamedTuple):
    """
    Args:
        text: As it is shown.
        gap: The spaces and punctuation after it.
        read: The tokens that a reader who knows the source's habits takes from it.
    """

    text: str
    gap: str
    read: tuple[str, ...] = ()

    @property
    def is_literal(self) -> bool:
        """Whether it is read as it is written, unlike a source's own term or a remark."""
        return self.read == _read(self.text)

    @property
    def opposite(self) -> str:
        """What it would say without its negating end, as "with" for "without". Else ""."""
        found = _NEGATED.fullmatch(token(self.text))
        return "".join(found.groups("")) if found else ""

    def respelt(self, text: str) -> "Word":
        """The reader has only the new letters to go by."""
        return Word(text, self.gap, _read(text) if self.is_literal else ())


Name = list[Word]
Rewrite = Callable[[Name], Name]


@lru_cache(maxsize=1 << 16)
def _read(text: str) -> tuple[str, ...]:
    plain = token(text)
    return (plain,) if plain else ()


def split(name: str) -> Name:
    pairs = zip(WORD.findall(name), WORD.split(name)[1:], strict=True)
    return [Word(text, gap, _read(text)) for text, gap in pairs]


def words_of(name: Name) -> tuple[str, ...]:
    return tuple([each for word in name for each in word.read])


def text_of(name: Name) -> str:
    return "".join([word.text + word.gap for word in name]).rstrip(" ,")


def cut(name: Name, width: int) -> Name:
    kept: Name = []
    for word in name:
        if width <= 0:
            break
        if len(word.text) > width:
            part = word.text[:width]
            # Part of a remark could be read as part of the name, and "with" is not "without".
            is_remark = not (word.read or word.is_literal)
            if is_remark or (word.opposite and token(part) == word.opposite):
                return kept
            return [*kept, word.respelt(part)._replace(gap="")]
        width -= len(word.text)
        kept.append(word if len(word.gap) <= width else word._replace(gap=word.gap[:width]))
        width -= len(word.gap)
    return kept


def spaced(name: Name) -> Name:
    """Fit to be moved: the last word no longer runs into what follows it."""
    *rest, last = name
    return [*rest, last._replace(gap=last.gap.replace(",", "").rstrip() + " ")]


def _abbreviated(short_forms: Mapping[str, str], name: Name) -> Name:
    return [
        word.respelt(short) if (short := short_forms.get(word.text.lower())) else word
        for word in name
    ]


def _is_long(word: Word) -> bool:
    return len(word.text) >= _LONG_WORD and word.text.isalpha() and word.is_literal


def _without_vowels(name: Name) -> Name:
    return [
        word.respelt(word.text[0] + word.text[1:].translate(NO_VOWELS)) if _is_long(word) else word
        for word in name
    ]


def shortened(word: Word, short: str) -> Word:
    """It stays whole if the short form would read as its opposite."""
    letters = iter(word.opposite)
    return word if all(each in letters for each in token(short)) else word.respelt(short)


def _clipped(letters: int, name: Name) -> Name:
    return [shortened(word, word.text[:letters]) if _is_long(word) else word for word in name]


def _reordered(reverse: bool, name: Name) -> Name:
    ends = [at + 1 for at, word in enumerate(name[:-1]) if "," in word.gap]
    if not ends and len(name) > 1:
        ends = [len(name) - 1 if reverse else 1]
    parts = [name[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]
    parts = parts[::-1] if reverse else [*parts[1:], parts[0]]
    return [word for part in parts for word in spaced(part)]


def _without(filler: frozenset[str], name: Name) -> Name:
    return [word for word in name if token(word.text) not in filler] or name


def _in_own_terms(terms: Mapping[tuple[str, ...], str], name: Name) -> Name:
    texts = tuple(word.text.lower() for word in name)
    result, at = [], 0
    while at < len(name):
        size = next((n for n in (3, 2, 1) if texts[at : at + n] in terms), 0)
        replaced = name[at : at + max(size, 1)]
        if size:
            result.append(Word(terms[texts[at : at + size]], replaced[-1].gap, words_of(replaced)))
        else:
            result += replaced
        at += len(replaced)
    return result


def _witnessed_terms(
    domain: Domain, names: Sequence[Name], vocabulary: Set[str]
) -> dict[tuple[str, ...], str]:
    """A term that is a word of some true name could mean either, so it is not used."""
    terms = {
        tuple(words.split()): term
        for words, term in domain.own_terms.items()
        if not vocabulary >= set(tokens(term))
    }
    uses = Counter(word.text for name in names for word in _in_own_terms(terms, name))
    return {words: term for words, term in terms.items() if uses[term] >= _WITNESSES}


@dataclass(frozen=True)
class NameHabit:
    """
    Args:
        kind: Its name in `NAME_HABITS`.
        rewrite: What it does to a name, before any slip.
        prefix: What it puts before a name, after any slip.
        width: Where names are then cut.
        filler: The words that it leaves out.
    """

    kind: str
    rewrite: Rewrite = list
    prefix: str = ""
    width: int | None = None
    filler: frozenset[str] = frozenset()


# In the order in which they apply.
NAME_HABITS = {
    "own_terms": "has its own terms and initials for some words",
    "omitted_words": "leaves out some common words",
    "abbreviations": "abbreviates common words",
    "dropped_vowels": "drops the vowels of long words",
    "clipped_words": "keeps the first letters of long words",
    "word_order": "puts a name's parts in another order",
    "house_prefix": "starts each name with a tag of its own",
    "truncation": "cuts names at a fixed width",
}


def draw_name_habit(
    kind: str, domain: Domain, names: Sequence[Name], vocabulary: Set[str], rng: random.Random
) -> NameHabit | None:
    """None if too few rows would show it.

    Args:
        kind: Its name in `NAME_HABITS`.
        domain: Has the words.
        names: Those of the source's things that the lead source spells out.
        vocabulary: The tokens of every true name.
        rng: Draws the details.
    """
    match kind:
        case "own_terms":
            terms = _witnessed_terms(domain, names, vocabulary)
            return NameHabit(kind, partial(_in_own_terms, terms)) if terms else None
        case "omitted_words":
            uses = Counter(word for name in names for word in words_of(name))
            common = [word for word in domain.filler if uses[word] >= _WITNESSES]
            filler = frozenset(rng.sample(common, min(3, len(common))))
            return NameHabit(kind, partial(_without, filler), filler=filler) if filler else None
        case "abbreviations":
            known = {k: v for k, v in domain.abbreviations.items() if rng.random() < 0.85}
            return NameHabit(kind, partial(_abbreviated, known))
        case "dropped_vowels":
            return NameHabit(kind, _without_vowels)
        case "clipped_words":
            return NameHabit(kind, partial(_clipped, rng.choice((4, 4, 5))))
        case "word_order":
            return NameHabit(kind, partial(_reordered, rng.random() < 0.5))
        case "house_prefix":
            return NameHabit(kind, prefix=rng.choice(("STD ", "[Q] ", "Z1-", "REF: ")))
        case "truncation":
            return NameHabit(kind, width=rng.randint(*domain.widths))
    raise ValueError(f"{kind} is no habit of names.")
