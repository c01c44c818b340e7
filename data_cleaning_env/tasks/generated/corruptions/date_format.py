from data_cleaning_env.tasks.generated.corruption import RowByRow, Spoiler
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Reach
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
    reach = Reach.SOURCE
    surface = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Date)

    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        layout = draft.rng.choice(_PLAIN + _AMBIGUOUS)
        values, names = draft.values[column.name], _MONTHS.split()
        proofs_owed = _PROOFS if layout in _AMBIGUOUS else 0

        def spoil(row: int) -> bool:
            nonlocal proofs_owed
            if not values[row]:
                return False
            year, month, day = values[row].split("-")
            if proofs_owed:
                if int(day) <= 12 or row in draft.originals:
                    return False
                proofs_owed -= 1
            name = names[int(month) - 1]
            dirty = layout.format(year=year, month=month, day=day, day_number=int(day), name=name)
            draft.spoil(self.name, row, column.name, dirty)
            return True

        return spoil


CORRUPTION = DateFormat()
