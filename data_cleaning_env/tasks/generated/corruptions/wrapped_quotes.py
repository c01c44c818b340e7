import random

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Category, Code, Email, Text


class WrappedQuotes(Rewrite):
    """An export quoted values to keep a spreadsheet's hands off them, and the quotes stayed."""

    repair = "Take off the quotes, and any equals sign before them."
    scope = Scope.PERIOD

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Code | Text | Email | Category)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        layout = rng.choice(('"{}"', "'{}'", '="{}"', "'{}"))
        return lambda value: value if "'" in value or '"' in value else layout.format(value)


CORRUPTION = WrappedQuotes()
