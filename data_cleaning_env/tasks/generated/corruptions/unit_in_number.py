import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Number

_SYMBOLS = {"USD": "$", "EUR": "€"}


class UnitInNumber(Rewrite):
    """People type the unit along with the number."""

    repair = "Keep the number alone."
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Number) and column.form.unit != ""

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        assert isinstance(column.form, Number)
        unit = column.form.unit
        layouts = [f"{{}} {unit}"]
        layouts += (
            [f"{_SYMBOLS[unit]}{{}}", f"{unit} {{}}"] if unit in _SYMBOLS else [f"{{}}{unit}"]
        )
        return lambda value: rng.choice(layouts).format(value)


CORRUPTION = UnitInNumber()
