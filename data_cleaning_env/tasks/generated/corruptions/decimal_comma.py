import random
from decimal import Decimal

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Number

_EXCHANGED = str.maketrans(",.", ".,")


class DecimalComma(Rewrite):
    """One system writes numbers as most of Europe does."""

    repair = "The comma is the decimal point, and any point marks thousands."
    scope = Scope.SOURCE
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        if not isinstance(form, Number) or form.decimals == 0:
            return False
        # 1,234 has two readings, unless the decimals or the range rule one out.
        return form.decimals in (1, 2) or not (form.spans("1000") or form.spans("-1000"))

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        layout = rng.choice(("f", ",f"))
        return lambda value: (
            format(Decimal(value), layout).translate(_EXCHANGED) if "." in value else value
        )


CORRUPTION = DecimalComma()
