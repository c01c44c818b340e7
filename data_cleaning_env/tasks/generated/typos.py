"""Keyboard typos."""

import random

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(place - 1, 0) : place] + row[place + 1 : place + 2]
    for row in _KEY_ROWS
    for place, key in enumerate(row)
}
# In a shorter value one typo leaves too little to go by.
SHORTEST = 4


def mistyped(value: str, rng: random.Random) -> str:
    """One letter missed, doubled, out of turn or from the next key. Never the first."""
    places = [place for place in range(1, len(value)) if value[place].lower() in _NEIGHBOURS]
    if len(value) < SHORTEST or not places:
        return value
    place = rng.choice(places)
    before, letter, after = value[:place], value[place], value[place + 1 :]
    next_key = rng.choice(_NEIGHBOURS[letter.lower()])
    typos = [
        before + letter + letter + after,
        before + (next_key.upper() if letter.isupper() else next_key) + after,
    ]
    if letter.islower() == before[-1].islower() and before[-1].isalpha():
        typos.append(before + after)
        if after[:1].isalpha() and after[0] != letter and after[0].islower() == letter.islower():
            typos.append(before + after[0] + letter + after[1:])
    return rng.choice(typos)
