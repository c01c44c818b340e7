from data_cleaning_env.tasks.generated.corruption import WholeSource
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Date

_PROOFS = 2


class DayMonthSwap(WholeSource):
    """One system's day and month were taken for each other, so many of its dates look valid."""

    repair = "Months past 12 show which system it is. Swap back all of that system's dates."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Date) and dictionary.source is not None

    def rewrite(self, value: str, column: Column) -> str:
        year, month, day = value.split("-")
        return f"{year}-{day}-{month}"

    def is_evident(self, dirty: list[str], column: Column) -> bool:
        return sum(value[5:7] > "12" for value in dirty) >= _PROOFS


CORRUPTION = DayMonthSwap()
