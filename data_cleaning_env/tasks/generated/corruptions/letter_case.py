import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Category, Code, Email, Text


class LetterCase(Rewrite):
    """People type with Caps Lock on, or with no capitals at all."""

    repair = "Restore the case that the column's rule or list gives."
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        if isinstance(form, Code):
            return form.mask.isupper() or ("@" in form.mask and form.mask == form.mask.upper())
        return isinstance(form, Text | Email | Category) and form != Text("any")

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        def rewrite(value: str) -> str:
            # Outside ASCII a change of case can lose letters: ß becomes SS.
            if not all(
                letter.isascii() or letter.swapcase().swapcase() == letter for letter in value
            ):
                return value
            others = [each for each in (value.upper(), value.lower()) if each != value]
            return rng.choice(others) if others else value

        return rewrite


CORRUPTION = LetterCase()
