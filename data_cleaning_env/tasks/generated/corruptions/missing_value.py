from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope


class MissingValue(RowByRow):
    """A lookup or a calculation failed for a while, and left a required cell empty."""

    repair = "Fill it from the rest of its group, or calculate it."
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return not column.optional and (column.follows is not None or column.formula is not None)

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        def corrupt(row: int) -> bool:
            if not (draft.keep_inputs(row, column) or draft.keep_majority(row, column)):
                return False
            draft.corrupt(self.name, row, column.name, "")
            return True

        return corrupt


CORRUPTION = MissingValue()
