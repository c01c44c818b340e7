import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Reach
from data_cleaning_env.tasks.generated.forms import Choice, Text


class Mojibake(Rewrite):
    """One system's UTF-8 export was read as Windows-1252."""

    repair = "Encode the value as Windows-1252 and decode it as UTF-8."
    reach = Reach.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Text | Choice)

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
