"""The reset options that choose the corruptions, and what version 1 of the tasks may draw from."""

from pydantic import Field, field_validator

from data_cleaning_env.tasks.factory import BudgetOptions

# Named one by one, so that a new file cannot change what an old seed gives.
CORRUPTIONS_V1 = (
    "broken_arithmetic",
    "broken_dependency",
    "category_spelling",
    "code_format",
    "date_format",
    "date_serial",
    "day_month_swap",
    "decimal_comma",
    "duplicate",
    "keyboard_typo",
    "letter_case",
    "lost_zeros",
    "merged_columns",
    "missing_value",
    "mojibake",
    "number_format",
    "ocr_typo",
    "placeholder",
    "scientific_id",
    "stray_spaces",
    "swapped_columns",
    "two_digit_year",
    "unit_in_number",
    "wrong_unit",
)
HELD_OUT_CORRUPTIONS_V1 = (
    "flipped_sign",
    "html_entities",
    "truncated_text",
    "unix_time",
    "wrapped_quotes",
)
DOMAINS_V1 = ("clinic_visits", "customers", "orders", "payroll", "products", "sensor_readings")
HELD_OUT_DOMAINS_V1 = ("shipments",)

MAX_ERROR_RATE = 0.3


class CorruptionOptions(BudgetOptions):
    corruptions: list[str] | None = Field(
        None, min_length=1, description="The kinds of dirt to plant, and no others"
    )
    error_rate: float | None = Field(
        None, gt=0, le=MAX_ERROR_RATE, description="About this share of the cells is wrong"
    )

    @field_validator("corruptions", mode="before")
    @classmethod
    def _as_list(cls, names: object) -> object:
        if isinstance(names, str):
            return [name.strip() for name in names.split(",")]
        return list(names) if isinstance(names, tuple) else names
