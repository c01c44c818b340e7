"""One month's pay for the staff of several merged firms."""

import operator

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, written

_PAYSLIP_NO = Code("PS-#######")
_TAX_NO = Code("###-##-####")
_BORN = Date("1955-01-01", "1996-12-31")
_HIRED = Date("2015-01-01", "2024-11-30")
_COST_CENTRE = Code("####")
_DEPARTMENT = Category(
    ("Customer Service", "Engineering", "Finance", "Logistics", "Research & Design", "Sales")
)
_CONTRACT = Category(("full time", "part time", "seasonal", "apprentice"))
_USUAL_HOURS = dict(zip(_CONTRACT.values, (168, 84, 120, 140), strict=True))
_ACCOUNT = Code("#" * 16)
_OFFICE = Category(("head office", "north branch", "payroll bureau"))

_DICTIONARY = Dictionary(
    entity="employee",
    key=("tax_no",),
    columns=(
        Column("payslip_no", _PAYSLIP_NO, surrogate=True),
        Column("tax_no", _TAX_NO),
        Column("first_name", Text()),
        Column("last_name", Text()),
        Column("date_of_birth", _BORN),
        Column("cost_centre", _COST_CENTRE),
        Column("manager", Text(), "Full name.", follows="cost_centre"),
        Column("department", _DEPARTMENT, follows="cost_centre"),
        Column("contract", _CONTRACT),
        Column("hired_on", _HIRED, not_before="date_of_birth"),
        Column("hours", Number("1", "220"), "Worked this month."),
        Column(
            "hourly_rate",
            Number("12.00", "950.00", 2, "USD"),
            "A few specialists earn far more than the rest.",
        ),
        Column(
            "gross_pay",
            Number("12.00", "209000.00", 2, "USD"),
            formula=Formula("hours", "*", "hourly_rate"),
        ),
        Column("bank_account", _ACCOUNT, "For those not paid by cheque.", optional=True),
        Column("office", _OFFICE, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    centres = draw.groups(200)
    works_in = draw.integers(0, centres.size - 1)
    contracts = draw.among(_CONTRACT.values, (8, 3, 2, 1))
    hours = [
        _USUAL_HOURS[kind] + more
        for kind, more in zip(contracts, draw.integers(-16, 20), strict=True)
    ]
    rates = draw.with_rare_large([25 * steps for steps in draw.skewed(56, 300)], 40_000, 95_000)
    return {
        "payslip_no": draw.codes(_PAYSLIP_NO),
        "tax_no": draw.codes(_TAX_NO),
        "first_name": draw.first_names(),
        "last_name": draw.last_names(),
        "date_of_birth": draw.dates(_BORN),
        "cost_centre": looked_up(centres.codes(_COST_CENTRE, zeros=True), works_in),
        "manager": looked_up(centres.full_names(), works_in),
        "department": looked_up(centres.choices(_DEPARTMENT), works_in),
        "contract": contracts,
        "hired_on": draw.dates(_HIRED),
        "hours": written(hours),
        "hourly_rate": written(rates, 2),
        "gross_pay": written(map(operator.mul, hours, rates), 2),
        "bank_account": draw.with_blanks(draw.codes(_ACCOUNT), 0.2),
        "office": draw.choices(_OFFICE),
    }


DOMAIN = Domain("one month's payroll of a company", _DICTIONARY, _make)
