import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Category, Code, Number

_DIGITS = (("0", "O"), ("1", "l"), ("5", "S"), ("8", "B"))
_LETTERS = (("m", "rn"), ("l", "1"), ("o", "0"), ("i", "l"), ("e", "c"), ("h", "b"))
_SHORTEST_WORD = 5


class OcrTypo(Rewrite):
    """Forms were scanned for a while, and the scanner took a character for its look-alike."""

    repair = (
        "Where a digit belongs, O is 0, l is 1, S is 5 and B is 8. In a list, take the nearest."
    )
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Code | Number | Category)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        form = column.form

        def rewrite(value: str) -> str:
            if not isinstance(form, Category):
                # A number needs other digits to be seen as one, and a last letter reads as a unit.
                end = len(value) - isinstance(form, Number)
                return _misscanned(value[:end], _DIGITS, rng) + value[end:]
            dirty = _misscanned(value, _LETTERS, rng)
            is_clear = len(value) >= _SHORTEST_WORD and form.points_only_to(dirty, value)
            return dirty if is_clear else value

        return rewrite


def _misscanned(value: str, pairs: tuple[tuple[str, str], ...], rng: random.Random) -> str:
    lookalikes = dict(pairs)
    places = [place for place, character in enumerate(value) if character in lookalikes]
    if not places:
        return value
    place = rng.choice(places)
    return value[:place] + lookalikes[value[place]] + value[place + 1 :]


CORRUPTION = OcrTypo()
