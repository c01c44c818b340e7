import datetime
import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Date

_EPOCH = datetime.date(1970, 1, 1)
_SECONDS_A_DAY = 86_400
# Between these, seconds have 9 or 10 digits and cannot be taken for anything else.
_FIRST, _LAST = "1974-01-01", "2199-12-31"


class UnixTime(Rewrite):
    """One system exports dates as seconds or milliseconds since 1970."""

    repair = "Read it as a Unix time in UTC."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Date)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        per_day = _SECONDS_A_DAY * rng.choice((1, 1000))

        def rewrite(value: str) -> str:
            if not _FIRST <= value <= _LAST:
                return value
            return str((datetime.date.fromisoformat(value) - _EPOCH).days * per_day)

        return rewrite


CORRUPTION = UnixTime()
