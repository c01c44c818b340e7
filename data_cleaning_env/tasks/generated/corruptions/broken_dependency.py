from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft


class BrokenDependency(RowByRow):
    """A valid value stands in the wrong row: a city that is not the postcode's."""

    repair = "Take the value that most rows of its group have."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return column.follows is not None

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        values = draft.values[column.name]

        def corrupt(row: int) -> bool:
            donor = draft.rng.randrange(draft.size)
            dirty = values[donor]
            if not (
                values[row]
                and dirty not in ("", values[row])
                and draft.is_right(donor, column.name)
                and draft.keep_majority(row, column)
            ):
                return False
            draft.corrupt(self.name, row, column.name, dirty)
            return True

        return corrupt


CORRUPTION = BrokenDependency()
