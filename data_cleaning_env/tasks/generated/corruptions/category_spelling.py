import random
import re
from functools import cache

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Category

_SEPARATOR = re.compile("[ _-]")
_ABBREVIATED = 4


class CategorySpelling(Rewrite):
    """One system has its own way to write a category: joined up, or abbreviated."""

    repair = "Take the listed value with the same letters, or the only one that it begins."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Category)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        form = column.form
        assert isinstance(form, Category)
        joiner, ending = rng.choice(("_", "-", "")), rng.choice((".", ""))

        @cache
        def rewrite(value: str) -> str:
            spellings = [_SEPARATOR.sub(joiner, value)]
            if value[: _ABBREVIATED + 2].isalpha() and len(value) >= _ABBREVIATED + 2:
                spellings.append(value[:_ABBREVIATED] + ending)
            clear = (
                each for each in spellings if each != value and form.points_only_to(each, value)
            )
            return next(clear, value)

        return rewrite


CORRUPTION = CategorySpelling()
