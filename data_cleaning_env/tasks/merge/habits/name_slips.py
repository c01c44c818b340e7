"""What goes wrong in one name. A slip that finds nothing to work on returns the name as it is."""

import random
import string
from collections.abc import Callable
from functools import partial

from data_cleaning_env.tasks.merge.evidence import TYPO_LETTERS
from data_cleaning_env.tasks.merge.habits.names import (
    Name,
    Word,
    cut,
    shortened,
    spaced,
    text_of,
    words_of,
)

NameSlip = Callable[[Name, random.Random], Name]

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SCANNED = {"o": "0", "l": "1", "i": "1", "s": "5", "e": "c", "b": "6", "g": "9", "u": "v"}
# As each habit writes them.
_NEGATIONS = frozenset({"no", "non", "not", "without", "witho", "wo", "wtht"})
_NOTES = ("(check)", "*", "- see file", "(amended)", "[keyed in]", "tbc", "(per email)", "!!")


def _long_words(name: Name, letters: int = 5) -> list[int]:
    return [
        at
        for at, word in enumerate(name)
        if len(word.text) >= letters and word.text.isalpha() and word.is_literal
    ]


def _misspelt(change: Callable[[str, random.Random], str], name: Name, rng: random.Random) -> Name:
    """Changes one or two words, each from a letter after its first."""
    name, places = list(name), _long_words(name, TYPO_LETTERS)
    for at in rng.sample(places, min(len(places), rng.choice((1, 1, 2)))):
        text = name[at].text
        start = rng.randrange(1, len(text) - 1)
        name[at] = name[at].respelt(text[:start] + change(text[start:], rng))
    return name


def _neighbouring_key(rest: str, rng: random.Random) -> str:
    for keys in _KEY_ROWS:
        if (at := keys.find(rest[0].lower())) >= 0:
            key = rng.choice(keys[max(at - 1, 0) : at] + keys[at + 1 : at + 2])
            return (key.upper() if rest[0].isupper() else key) + rest[1:]
    return rest


def _scanned(rest: str, rng: random.Random) -> str:
    for at, letter in enumerate(rest):
        if letter.lower() in _SCANNED:
            return rest[:at] + _SCANNED[letter.lower()] + rest[at + 1 :]
    return rest


def _unless_negated(name: Name, kept: Name) -> Name:
    """Without its "no", "no salt added" would say something untrue."""
    before, after = (sum(word in _NEGATIONS for word in words_of(each)) for each in (name, kept))
    return name if after < before else kept


def _dropped_word(name: Name, rng: random.Random) -> Name:
    places = [at for at, word in enumerate(name) if word.read]
    if len(places) < 3:
        return name
    lost = rng.choice(places)
    return _unless_negated(name, [word for at, word in enumerate(name) if at != lost])


def _shuffled_words(name: Name, rng: random.Random) -> Name:
    return [word._replace(gap=" ") for word in rng.sample(name, len(name))]


def _joined_words(name: Name, rng: random.Random) -> Name:
    start = rng.randrange(max(1, len(name) - 1))
    end = start + rng.choice((2, 3, 4))
    run = name[start:end]
    joined = Word("".join(word.text for word in run), run[-1].gap, words_of(run))
    return [*name[:start], joined, *name[end:]]


def _split_word(name: Name, rng: random.Random) -> Name:
    name, places = list(name), _long_words(name)
    for at in rng.sample(places, min(len(places), 2)):
        text = name[at].text
        middle = rng.randrange(2, len(text) - 1)
        name[at] = name[at]._replace(text=text[:middle] + rng.choice((" ", "- ")) + text[middle:])
    return name


def _added_note(name: Name, rng: random.Random) -> Name:
    note = Word(rng.choice(_NOTES), " ")
    return [*spaced(name), note] if rng.random() < 0.7 else [note, *name]


def _cut_short(name: Name, rng: random.Random) -> Name:
    return cut(name, max(6, round(len(text_of(name)) * rng.uniform(0.35, 0.7))))


def _lost_start(name: Name, rng: random.Random) -> Name:
    if len(name) <= 2:
        return name
    return _unless_negated(name, name[rng.randint(1, len(name) // 2) :])


def _shorthand(name: Name, rng: random.Random) -> Name:
    name = list(name)
    for at in _long_words(name):
        text = name[at].text
        kept = sorted(rng.sample(range(1, len(text)), 2))
        short = text[:3] if rng.random() < 0.6 else text[0] + "".join(text[each] for each in kept)
        name[at] = shortened(name[at], short)
    return name


def _key_words(name: Name, rng: random.Random) -> Name:
    places = [at for at, word in enumerate(name) if word.read]
    if len(places) < 4:
        return name
    kept = [places[0], *sorted(rng.sample(places[1:], len(places) // 3))]
    return _unless_negated(name, [name[at]._replace(gap=" ") for at in kept])


def _no_name(name: Name, rng: random.Random) -> Name:
    number = "".join(rng.choices(string.digits, k=4))
    return [Word(rng.choice(("#N/A", "(unnamed)", f"ITEM {number}", "???")), "")]


def _escaped(name: Name, rng: random.Random) -> Name:
    gap = rng.choice(("%20", "_", "&nbsp;", "+"))
    return [word._replace(gap=word.gap.replace(" ", gap)) for word in name]


NAME_SLIPS: dict[str, tuple[NameSlip, str]] = {
    "keyboard_typo": (partial(_misspelt, _neighbouring_key), "a neighbouring key was hit"),
    "swapped_letters": (
        partial(_misspelt, lambda rest, _: rest[1] + rest[0] + rest[2:]),
        "two letters changed places",
    ),
    "dropped_letter": (partial(_misspelt, lambda rest, _: rest[1:]), "a letter is missing"),
    "doubled_letter": (partial(_misspelt, lambda rest, _: rest[0] + rest), "a letter is doubled"),
    "ocr_typo": (partial(_misspelt, _scanned), "a scanner misread a letter"),
    "dropped_word": (_dropped_word, "a word is missing"),
    "shuffled_words": (_shuffled_words, "the words are out of order"),
    "joined_words": (_joined_words, "words run together"),
    "split_word": (_split_word, "a word is broken in two"),
    "added_note": (_added_note, "a remark was typed into the name"),
    "cut_short": (_cut_short, "the name breaks off"),
    "lost_start": (_lost_start, "the first words are missing"),
    "shorthand": (_shorthand, "long words are down to three letters"),
    "key_words": (_key_words, "only a few words were typed"),
    "no_name": (_no_name, "the name is missing, and the figures identify the row"),
    "escaped_spaces": (_escaped, "spaces came through escaped"),
}
