import random

from data_cleaning_env.generation.corruption import Rewrite, Rewriter
from data_cleaning_env.generation.dictionary import Column, Dictionary
from data_cleaning_env.generation.draft import Reach
from data_cleaning_env.generation.forms import Code


class LostZeros(Rewrite):
    """A spreadsheet took a code for a number, and dropped its leading zeros."""

    repair = "Pad it with zeros to the length of the column's pattern."
    reach = Reach.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Code) and column.form.all_digits

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        return lambda value: value.lstrip("0") or value


CORRUPTION = LostZeros()
