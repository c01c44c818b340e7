import random
from html.entities import codepoint2name

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Scope
from data_cleaning_env.tasks.generated.forms import Category, Text


class HtmlEntities(Rewrite):
    """A web form escaped accents and ampersands, and nothing unescaped them."""

    repair = "Put each entity's character in its place."
    scope = Scope.SOURCE

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return isinstance(column.form, Text | Category)

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        by_name = rng.random() < 0.5

        def escaped(character: str) -> str:
            point = ord(character)
            if character != "&" and (character.isascii() or point not in codepoint2name):
                return character
            return f"&{codepoint2name[point]};" if by_name or character == "&" else f"&#{point};"

        return lambda value: "".join(map(escaped, value))


CORRUPTION = HtmlEntities()
