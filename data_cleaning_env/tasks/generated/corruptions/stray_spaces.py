import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import (
    Category,
    Code,
    Email,
    FreeText,
    Text,
    looks_misdecoded,
)

_NO_BREAK = "\u00a0"
_AT_THE_ENDS: tuple[Rewriter, ...] = (
    lambda value: f" {value}",
    lambda value: f"{value} ",
    lambda value: f"{value}  ",
    lambda value: value + _NO_BREAK,
)
_INSIDE: tuple[Rewriter, ...] = (
    lambda value: value.replace(" ", "  ", 1),
    lambda value: value.replace(" ", _NO_BREAK),
)


class StraySpaces(Rewrite):
    """Pasted values bring doubled, outer and non-breaking spaces with them."""

    repair = "Trim the value, and leave one ordinary space between words."
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        return isinstance(form, Text | Email | Category | Code) or form == FreeText(trimmed=True)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        def rewrite(value: str) -> str:
            inside = " " in value and not isinstance(column.form, FreeText) and rng.random() < 0.6
            dirty = rng.choice(_INSIDE if inside else _AT_THE_ENDS)(value)
            # É and a no-break space are also the two bytes of another letter.
            return value if looks_misdecoded(dirty) else dirty

        return rewrite


CORRUPTION = StraySpaces()
