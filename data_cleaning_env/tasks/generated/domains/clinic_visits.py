"""Visits to a clinic, by patients who come back."""

import operator

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, percent_of, written

_VISIT_NO = Code("V-########")
_PATIENT_NO = Code("#######")
_BORN = Date("1930-01-01", "2006-12-31")
_SEEN = Date("2023-01-01", "2024-12-31")
_DOCTOR_NO = Code("DR-###")
_DEPARTMENT = Category(
    ("Cardiology", "Dermatology", "General Practice", "Neurology", "Orthopaedics", "Urgent Care")
)
_CLAIM_NO = Code("#" * 15)
_SYSTEM = Category(("front desk", "patient portal", "legacy records"))

_DICTIONARY = Dictionary(
    entity="visit",
    key=("patient_no", "visited_on"),
    columns=(
        Column("visit_no", _VISIT_NO, surrogate=True),
        Column("patient_no", _PATIENT_NO),
        Column("patient", Text(), "Full name. Two patients may share one.", follows="patient_no"),
        Column("date_of_birth", _BORN, follows="patient_no"),
        Column("doctor_no", _DOCTOR_NO),
        Column("department", _DEPARTMENT, follows="doctor_no"),
        Column("visited_on", _SEEN, not_before="date_of_birth"),
        Column("nurse", Text(), "Who took the measurements."),
        Column("temperature", Number("34.0", "42.5", 1, "°C")),
        Column("height", Number("130", "215", 0, "cm"), "If it was measured.", optional=True),
        Column(
            "fee",
            Number("40.00", "90000.00", 2, "USD"),
            "Surgery costs far more than a consultation.",
        ),
        Column("insurer_paid", Number("0.00", "90000.00", 2, "USD")),
        Column(
            "balance",
            Number("0.00", "90000.00", 2, "USD"),
            formula=Formula("fee", "-", "insurer_paid"),
        ),
        Column("claim_no", _CLAIM_NO, "The insurer's number for this visit.", optional=True),
        Column("system", _SYSTEM, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    patients, doctors = draw.groups(20_000), draw.groups(40)
    who, days = draw.visits(patients.size, _SEEN)
    seen_by = draw.integers(0, doctors.size - 1)
    heights = map(operator.add, looked_up(patients.integers(150, 196), who), draw.integers(-1, 1))
    fees = draw.with_rare_large(
        [250 * steps for steps in draw.skewed(18, 600)], 2_000_000, 9_000_000
    )
    paid = percent_of(fees, draw.among((0, 50, 70, 80, 90), (2, 1, 2, 3, 1)))
    claims = draw.with_blanks(draw.codes(_CLAIM_NO), 0.1)
    return {
        "visit_no": draw.codes(_VISIT_NO),
        "patient_no": looked_up(patients.codes(_PATIENT_NO, zeros=True), who),
        "patient": looked_up(patients.full_names(), who),
        "date_of_birth": looked_up(patients.dates(_BORN), who),
        "doctor_no": looked_up(doctors.codes(_DOCTOR_NO), seen_by),
        "department": looked_up(doctors.choices(_DEPARTMENT), seen_by),
        "visited_on": days,
        "nurse": draw.among(draw.groups(25).full_names()),
        "temperature": written(draw.skewed(361, 398), 1),
        "height": draw.with_blanks(written(heights), 0.3),
        "fee": written(fees, 2),
        "insurer_paid": written(paid, 2),
        "balance": written(map(operator.sub, fees, paid), 2),
        "claim_no": [claim if cents else "" for claim, cents in zip(claims, paid, strict=True)],
        "system": draw.choices(_SYSTEM),
    }


DOMAIN = Domain("the visit log of a clinic", _DICTIONARY, _make)
