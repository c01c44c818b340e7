from data_cleaning_env.tasks.generated.corruption import RowByRow, Spoiler
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Reach


class MissingValue(RowByRow):
    """A lookup or a calculation failed for a while, and left a required cell empty."""

    repair = "Fill it from the rest of its group, or calculate it."
    reach = Reach.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return not column.optional and (column.follows is not None or column.formula is not None)

    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        def spoil(row: int) -> bool:
            if not (draft.keep_inputs(row, column) or draft.keep_witnesses(row, column)):
                return False
            draft.spoil(self.name, row, column.name, "")
            return True

        return spoil


CORRUPTION = MissingValue()
