from decimal import Decimal

from data_cleaning_env.tasks.generated.corruption import WholeSource
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Number

# For each unit, the other one that people use for the same thing: its factor and its offset.
_OTHER_UNIT = {
    "kg": (Decimal(1000), 0),
    "km": (Decimal(1000), 0),
    "cm": (Decimal(10), 0),
    "hPa": (Decimal(100), 0),
    "USD": (Decimal(100), 0),
    "EUR": (Decimal(100), 0),
    "°C": (Decimal("1.8"), 32),
}


class WrongUnit(WholeSource):
    """One system reports grams, metres, millimetres, pascals, cents or degrees Fahrenheit."""

    repair = "All of that system's values are out of range. Convert them to the column's unit."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        is_measured = isinstance(form, Number) and form.unit in _OTHER_UNIT and not column.formula
        return is_measured and dictionary.source is not None

    def rewrite(self, value: str, column: Column) -> str:
        assert isinstance(column.form, Number)
        factor, offset = _OTHER_UNIT[column.form.unit]
        return f"{(Decimal(value) * factor + offset).normalize():f}"

    def is_evident(self, dirty: list[str], column: Column) -> bool:
        assert isinstance(column.form, Number)
        return len(dirty) > 1 and not any(map(column.form.spans, dirty))


CORRUPTION = WrongUnit()
