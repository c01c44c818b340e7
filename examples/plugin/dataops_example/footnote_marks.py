"""A corruption of the plug-in's own. Its module gives it its name."""

import random

from data_cleaning_env.plugins import Category, Code, Column, Dictionary, Number, Rewrite, Rewriter


class FootnoteMarks(Rewrite):
    """Values were copied out of a printed report, with their footnote marks."""

    repair = "Take off the mark at the end."

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        # In these, the data dictionary shows that a mark is no part of the value.
        return isinstance(column.form, Category | Code | Number)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        return lambda value: value + rng.choice(("*", "†", " [1]"))


CORRUPTION = FootnoteMarks()
