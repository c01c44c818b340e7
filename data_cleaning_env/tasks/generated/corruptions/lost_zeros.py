import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Code


class LostZeros(Rewrite):
    """A spreadsheet took a code for a number, and dropped its leading zeros."""

    repair = "Pad it with zeros to the length of the column's pattern."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Code) and column.form.all_digits

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        return lambda value: value.lstrip("0") or value


CORRUPTION = LostZeros()
