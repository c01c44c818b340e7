"""What each starter task holds, and the rules that its brief states."""

from collections.abc import Mapping
from dataclasses import dataclass

from data_cleaning_env.tasks.starters import corruptions


@dataclass(frozen=True)
class StarterRecipe:
    id: str
    name: str
    difficulty: str
    description: str
    rules: str
    max_actions: int
    people: int
    # How many cells get each kind.
    errors: Mapping[corruptions.StarterCorruption, int]
    duplicates: int = 0


_FORMAT_RULES = """\
- date_of_birth is YYYY-MM-DD. In a date of digits, a year at the start is followed by the \
month; with the year at the end, the day is the number above 12.
- phone is ten digits as XXX-XXX-XXXX, with no country code.
- email is in lower case."""
_VALUE_RULES = """
- state and company are spelt correctly. Mend only the slip: add or drop no word.
- city and state are never blank. They follow from zip_code, the PIN code, and have today's \
official names (Mumbai, Bengaluru, Odisha). PIN codes 110xxx are in New Delhi, state Delhi."""
_VALIDITY_RULES = """
- A date_of_birth that is not in the calendar, or not from 1920 to 2010, is beyond recovery: \
blank it ("").
- zip_code is six digits, and the first is not 0. Mend one that is only written oddly (a space, \
a dash, a prefix, the letter O). Any other invalid one is beyond recovery: blank it, do not guess.
- Records with the same email and phone, however they are written, are one customer."""

EASY = StarterRecipe(
    id="easy_format_standardization",
    name="Format standardization",
    difficulty="easy",
    description="Put the dates, phone numbers and emails of 5 Indian customers in standard form.",
    rules=_FORMAT_RULES,
    max_actions=30,
    people=5,
    errors={corruptions.DATE_FORMAT: 5, corruptions.PHONE_FORMAT: 5, corruptions.EMAIL_CASE: 5},
)
MEDIUM = StarterRecipe(
    id="medium_missing_and_typos",
    name="Missing values and typos",
    difficulty="medium",
    description="Mend the formats, typos and missing values in 10 Indian customer records.",
    rules=_FORMAT_RULES + _VALUE_RULES,
    max_actions=60,
    people=10,
    errors={
        corruptions.DATE_FORMAT: 7,
        corruptions.PHONE_FORMAT: 7,
        corruptions.EMAIL_CASE: 6,
        corruptions.STATE_TYPO: 3,
        corruptions.COMPANY_TYPO: 3,
        corruptions.MISSING_CITY: 3,
        corruptions.MISSING_STATE: 2,
    },
)
HARD = StarterRecipe(
    id="hard_full_pipeline",
    name="Full cleaning pipeline",
    difficulty="hard",
    description=(
        "Mend the formats, typos, missing and impossible values in 15 Indian customer records, "
        "and find the duplicates."
    ),
    rules=_FORMAT_RULES + _VALUE_RULES + _VALIDITY_RULES,
    max_actions=100,
    people=12,
    errors={
        corruptions.DATE_FORMAT: 8,
        corruptions.IMPOSSIBLE_DATE: 2,
        corruptions.PHONE_FORMAT: 9,
        corruptions.EMAIL_CASE: 8,
        corruptions.STATE_TYPO: 3,
        corruptions.COMPANY_TYPO: 4,
        corruptions.MISSING_CITY: 3,
        corruptions.MISSING_STATE: 1,
        corruptions.PIN_FORMAT: 2,
        corruptions.INVALID_PIN: 2,
    },
    duplicates=3,
)
RECIPES = (EASY, MEDIUM, HARD)
