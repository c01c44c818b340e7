from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft, Scope
from data_cleaning_env.tasks.generated.forms import (
    Date,
    FreeText,
    Number,
    Text,
    decimals_of,
    looks_missing,
)


class SwappedColumns(RowByRow):
    """For a while, one system's export had two neighbouring columns in each other's place."""

    repair = "Each value breaks its own column's rule and fits the other's. Swap them back."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return not isinstance(column.form, FreeText)

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        right = draft.right_of(column)

        def corrupt(row: int) -> bool:
            if right is None or not draft.is_free(row, right.name):
                return False
            own, other = draft.values[column.name][row], draft.values[right.name][row]
            if not (_is_stranger(other, column) and _is_stranger(own, right)):
                return False
            draft.corrupt(self.name, row, column.name, other)
            draft.corrupt(self.name, row, right.name, own)
            return True

        return corrupt


def _is_stranger(value: str, column: Column) -> bool:
    """Whether it could not be one of the column's own values, however badly written."""
    if looks_missing(value) or column.holds(value):
        return False
    if isinstance(column.form, Text):
        return not any(map(str.isalpha, value))
    if isinstance(column.form, Number | Date):
        return decimals_of(value) is None and not Date().holds(value)
    return True


CORRUPTION = SwappedColumns()
