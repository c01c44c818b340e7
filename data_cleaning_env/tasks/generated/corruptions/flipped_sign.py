import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Number


class FlippedSign(Rewrite):
    """One system books amounts as a ledger does: negative, or in brackets."""

    repair = "The column's range has no negative values: keep the size."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        # Where a value may be absent, a negative one could be a code for that.
        return isinstance(form, Number) and float(form.low) >= 0 and not column.optional

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        layout = rng.choice(("-{}", "({})"))
        return lambda value: layout.format(value) if float(value) else value


CORRUPTION = FlippedSign()
