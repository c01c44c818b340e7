import random
from decimal import Decimal

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Number


class NumberFormat(Rewrite):
    """A number was saved as some program showed it: grouped, or with other decimals."""

    repair = "Drop the thousands marks, and write the column's number of decimals."
    scope = Scope.SOURCE
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Number) and column.form.decimals is not None

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        def rewrite(value: str) -> str:
            grouped = f"{Decimal(value):,f}"
            if grouped != value:
                return grouped
            return value.rstrip("0").rstrip(".") if "." in value else f"{value}.0"

        return rewrite


CORRUPTION = NumberFormat()
