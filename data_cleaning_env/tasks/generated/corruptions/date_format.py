from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope
from data_cleaning_env.tasks.generated.forms import Date

_MONTHS = "January February March April May June July August September October November December"
_PLAIN = (
    "{name} {day_number}, {year}",
    "{day} {name:.3} {year}",
    "{year}/{month}/{day}",
    "{year}{month}{day}",
)
# These do not say which number is the day.
_AMBIGUOUS = ("{day}.{month}.{year}", "{day}/{month}/{year}", "{month}/{day}/{year}")
_PROOFS = 2


class DateFormat(RowByRow):
    """One system writes dates in a layout of its own."""

    repair = "Rewrite as YYYY-MM-DD. Days past the 12th show which number of a layout is the day."
    scope = Scope.SOURCE
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Date)

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        layout = draft.rng.choice(_PLAIN + _AMBIGUOUS)
        values, names = draft.values[column.name], _MONTHS.split()
        proofs_needed = _PROOFS if layout in _AMBIGUOUS else 0

        def corrupt(row: int) -> bool:
            nonlocal proofs_needed
            if not values[row]:
                return False
            year, month, day = values[row].split("-")
            if proofs_needed:
                if int(day) <= 12 or row in draft.originals:
                    return False
                proofs_needed -= 1
            name = names[int(month) - 1]
            dirty = layout.format(year=year, month=month, day=day, day_number=int(day), name=name)
            draft.corrupt(self.name, row, column.name, dirty)
            return True

        return corrupt


CORRUPTION = DateFormat()
