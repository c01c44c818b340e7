from decimal import Decimal

from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope
from data_cleaning_env.tasks.generated.forms import Code

_SHORTEST = 12


class ScientificId(RowByRow):
    """A spreadsheet showed a long identifier in scientific notation, and saved it so."""

    repair = "The digits are gone for good: make it blank."
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        is_long = isinstance(form, Code) and form.all_digits and len(form.mask) >= _SHORTEST
        # Nothing else may give the digits back, or lean on them.
        is_tied = column.follows or any(each.follows == column.name for each in dictionary.columns)
        return is_long and column.optional and not is_tied and column.name not in dictionary.key

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        values = draft.values[column.name]
        repeated = {*draft.originals, *draft.originals.values()}

        def corrupt(row: int) -> bool:
            if not values[row] or row in repeated:
                return False
            draft.corrupt(self.name, row, column.name, f"{Decimal(values[row]):.2E}", truth="")
            return True

        return corrupt


CORRUPTION = ScientificId()
