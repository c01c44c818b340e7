"""A cleaning domain of the plug-in's own: a data dictionary, and rows that keep it."""

import operator

from data_cleaning_env.plugins import (
    Category,
    Code,
    Column,
    ColumnValues,
    Date,
    Dictionary,
    Domain,
    Formula,
    Number,
    Sampler,
    Text,
    written,
)

_LOAN_NO = Code("LN-######")
_LENT_ON = Date("2023-01-01", "2024-12-31")
_SECTION = Category(("Children", "Fiction", "History", "Science", "Travel"))

_DICTIONARY = Dictionary(
    entity="late loan",
    key=("loan_no",),
    columns=(
        Column("loan_no", _LOAN_NO),
        Column("borrower", Text(), "Full name."),
        Column("section", _SECTION),
        Column("lent_on", _LENT_ON),
        Column("days_late", Number("1", "60")),
        Column("daily_fine", Number("0.10", "0.90", 2, "USD")),
        Column(
            "fine",
            Number("0.10", "54.00", 2, "USD"),
            formula=Formula("days_late", "*", "daily_fine"),
        ),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    days, cents = draw.integers(1, 60), draw.integers(10, 90)
    return {
        "loan_no": draw.codes(_LOAN_NO),
        "borrower": draw.full_names(),
        "section": draw.choices(_SECTION),
        "lent_on": draw.dates(_LENT_ON),
        "days_late": written(days),
        "daily_fine": written(cents, 2),
        "fine": written(map(operator.mul, days, cents), 2),
    }


DOMAIN = Domain("a library's overdue loans", _DICTIONARY, _make)
