import datetime
import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Date

_DAY_ZERO = datetime.date(1899, 12, 30)
# From here on a serial has five digits, and cannot be taken for a year.
_FIRST = "1927-05-18"
_LAST = "2173-10-13"


class DateSerial(Rewrite):
    """For a while the table went through a spreadsheet, which saved dates as day numbers."""

    repair = "Add that many days to 1899-12-30."
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Date)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        ending = rng.choice(("", ".0"))

        def rewrite(value: str) -> str:
            if not _FIRST <= value <= _LAST:
                return value
            return f"{(datetime.date.fromisoformat(value) - _DAY_ZERO).days}{ending}"

        return rewrite


CORRUPTION = DateSerial()
