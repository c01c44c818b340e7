import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Category, Text


class Mojibake(Rewrite):
    """One system's UTF-8 export was read as Windows-1252."""

    repair = "Encode the value as Windows-1252 and decode it as UTF-8."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Text | Category)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        return _misread


def _misread(value: str) -> str:
    try:
        misread = value.encode().decode("cp1252")
    except UnicodeError:
        return value
    # The second byte of à reads as a no-break space, which tidying the spaces would destroy.
    return value if "\u00a0" in misread or "\u00ad" in misread else misread


CORRUPTION = Mojibake()
