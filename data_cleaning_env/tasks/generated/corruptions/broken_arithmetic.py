from decimal import Decimal

from data_cleaning_env.tasks.generated.corruption import Corrupter, RowByRow
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft


class BrokenArithmetic(RowByRow):
    """A calculated value was typed over, or not brought up to date. It still looks plausible."""

    repair = "Calculate it again from its inputs."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return column.formula is not None

    def corrupter(self, draft: Draft, column: Column) -> Corrupter:
        values, rng = draft.values[column.name], draft.rng

        def corrupt(row: int) -> bool:
            if not values[row]:
                return False
            right = Decimal(values[row])
            share = Decimal(rng.choice((50, 80, 90, 95, 105, 110, 120, 200))) / 100
            wrong = (right * share).quantize(right)
            dirty = f"{wrong:f}"
            if wrong == right or not column.holds(dirty) or not draft.keep_inputs(row, column):
                return False
            draft.corrupt(self.name, row, column.name, dirty)
            return True

        return corrupt


CORRUPTION = BrokenArithmetic()
