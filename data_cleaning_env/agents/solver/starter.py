"""The starter tasks: Indian customer records, mended by their briefs' rules and public facts."""

import re

from data_cleaning_env.agents.solver import relations
from data_cleaning_env.agents.solver.forms import (
    CategoryForm,
    CodeForm,
    DateForm,
    ExpectedForm,
    TextForm,
)
from data_cleaning_env.agents.solver.forms.dates import readings
from data_cleaning_env.agents.solver.repair import mend_column
from data_cleaning_env.agents.solver.working_copy import WorkingCopy
from data_cleaning_env.tasks.starters.words import COMPANIES, PLACES


class _Phone(CodeForm):
    def mend(self, value: str) -> str | None:
        return self.refill(re.sub(r"^\+91", "", value))


class _Pin(CodeForm):
    def fits(self, value: str) -> bool:
        return super().fits(value) and not value.startswith("0")

    def mend(self, value: str) -> str:
        return self.refill(value.removeprefix("PIN")) or ""


class _BirthDate(DateForm):
    def mend(self, value: str, day_first: bool | None = None) -> str:
        days = [day.isoformat() for day in readings(value)]
        return days[0] if len(days) == 1 and self.fits(days[0]) else ""


_FORMS: dict[str, ExpectedForm] = {
    "email": TextForm("lower"),
    "phone": _Phone("###-###-####"),
    "date_of_birth": _BirthDate("1920-01-01", "2010-12-31"),
    "state": CategoryForm(place.state for place in PLACES),
    "zip_code": _Pin("######"),
    "company": CategoryForm(COMPANIES),
}
_PLACE_OF_PIN = {place.zip_code: place for place in PLACES}


def repair_starter(table: WorkingCopy) -> None:
    for name, form in _FORMS.items():
        mend_column(table, name, form)
    for at, pin in enumerate(table["zip_code"]):
        if place := _PLACE_OF_PIN.get(pin):
            table["city"][at] = table["city"][at] or place.city
            table["state"][at] = table["state"][at] or place.state
    relations.find_duplicates(table, ("email", "phone"))
