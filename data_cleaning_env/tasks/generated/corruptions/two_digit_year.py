import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Date

# A parser puts two-digit years below this in the 2000s.
_PIVOT = "1969"


class TwoDigitYear(Rewrite):
    """One system keeps two digits of the year, and the import guessed the century wrong."""

    repair = "Take the one century that puts the date in the column's range."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        return isinstance(form, Date) and int(form.latest[:4]) - int(form.earliest[:4]) < 100

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        form = column.form
        if isinstance(form, Date) and "1900" <= form.earliest < _PIVOT:
            return lambda value: f"20{value[2:]}" if value < _PIVOT else value
        return lambda value: f"00{value[2:]}"


CORRUPTION = TwoDigitYear()
