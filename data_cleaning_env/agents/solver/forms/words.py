"""Text: a choice from a list, words in one letter case, and text to be kept as it is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Levenshtein

from data_cleaning_env.agents.solver.forms.base import ExpectedForm
from data_cleaning_env.agents.solver.text import folded, tidy
from dataops_core.engines.sqlite.text import unicode_trim

_MAX_TYPOS = 2

RECASE: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: " ".join(word.capitalize() for word in text.split(" ")),
}


class CategoryForm(ExpectedForm):
    def __init__(self, values: Iterable[str]) -> None:
        self._folded = {value: folded(value) for value in values}

    def fits(self, value: str) -> bool:
        return value in self._folded

    def mend(self, value: str) -> str | None:
        """The one choice that it spells in another way, or begins, or nearly spells."""
        key, choices = folded(value), self._folded
        tests: list[Callable[[str], bool]] = [
            lambda choice: choice.casefold() == value.casefold(),
            lambda choice: choices[choice] == key,
            lambda choice: key != "" and choices[choice].startswith(key),
            lambda choice: OSA.distance(key, choices[choice]) <= 1,
            lambda choice: Levenshtein.distance(key, choices[choice]) <= _MAX_TYPOS,
        ]
        for test in tests:
            if len(found := list(filter(test, choices))) == 1:
                return found[0]
        return None


@dataclass(frozen=True)
class TextForm(ExpectedForm):
    # A key of RECASE, or None for any.
    case: str | None = None

    def fits(self, value: str) -> bool:
        has_letters = value.lower() != value.upper()
        return value == self.mend(tidy(value)) and (has_letters or self.case is None)

    def mend(self, value: str) -> str:
        return RECASE[self.case](value) if self.case else value

    def is_known_value(self, value: str) -> bool:
        return False


@dataclass(frozen=True)
class FreeTextForm(ExpectedForm):
    trimmed: bool

    def fits(self, value: str) -> bool:
        return value == self.tidied(value)

    def mend(self, value: str) -> str:
        return value

    def tidied(self, value: str) -> str:
        return unicode_trim(value) if self.trimmed else value
