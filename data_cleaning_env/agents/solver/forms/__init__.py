"""Forms: what a column's values look like, and how to bring a stray value back to that."""

from data_cleaning_env.agents.solver.forms.base import Form
from data_cleaning_env.agents.solver.forms.codes import Code
from data_cleaning_env.agents.solver.forms.dates import Date
from data_cleaning_env.agents.solver.forms.numbers import Number
from data_cleaning_env.agents.solver.forms.words import Choice, FreeText, Text

__all__ = ["Choice", "Code", "Date", "Form", "FreeText", "Number", "Text"]
