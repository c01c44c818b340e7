from data_cleaning_env.tasks.generated.corruption import RowByRow, Spoiler
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft


class BrokenDependency(RowByRow):
    """A valid value stands in the wrong row: a city that is not the postcode's."""

    repair = "Take the value that most rows of its group have."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return column.follows is not None

    def spoiler(self, draft: Draft, column: Column) -> Spoiler:
        values = draft.values[column.name]

        def spoil(row: int) -> bool:
            donor = draft.rng.randrange(draft.size)
            dirty = values[donor]
            if not (
                values[row]
                and dirty not in ("", values[row])
                and draft.is_right(donor, column.name)
                and draft.keep_witnesses(row, column)
            ):
                return False
            draft.spoil(self.name, row, column.name, dirty)
            return True

        return spoil


CORRUPTION = BrokenDependency()
