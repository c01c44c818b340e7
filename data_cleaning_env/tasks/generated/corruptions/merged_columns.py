from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope
from data_cleaning_env.tasks.generated.forms import Category, FreeText, Text


class MergedColumns(RowByRow):
    """A lost separator ran a value into the cell on its left, and left its own cell empty."""

    repair = "Split at the one space that gives both columns a valid value."
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Text | Category)

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        right = draft.right_of(column)

        def corrupt(row: int) -> bool:
            if right is None or right.optional or isinstance(right.form, FreeText):
                return False
            own, moved = draft.values[column.name][row], draft.values[right.name][row]
            merged = f"{own} {moved}"
            if not (own and draft.is_free(row, right.name) and _splits(merged, column, right) == 1):
                return False
            # A merged value that looks valid would be a vote against the truth.
            if column.follows and column.holds(merged) and not draft.keep_majority(row, column):
                return False
            if not draft.is_free(row, right.name):
                return False
            draft.corrupt(self.name, row, column.name, merged)
            draft.corrupt(self.name, row, right.name, "")
            return True

        return corrupt


def _splits(merged: str, left: Column, right: Column) -> int:
    spaces = (place for place, character in enumerate(merged) if character == " ")
    return sum(left.holds(merged[:at]) and right.holds(merged[at + 1 :]) for at in spaces)


CORRUPTION = MergedColumns()
