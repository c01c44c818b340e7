"""What the solver has been told about a table."""

from dataclasses import dataclass
from typing import NamedTuple

from data_cleaning_env.agents.solver.forms import ExpectedForm


class FormulaRule(NamedTuple):
    left: str
    operator: str
    right: str


@dataclass(frozen=True)
class ColumnRule:
    form: ExpectedForm
    may_be_blank: bool = False
    # Right values that look like placeholders.
    real_values: tuple[str, ...] = ()
    follows: str | None = None
    formula: FormulaRule | None = None
    names_source: bool = False


@dataclass(frozen=True)
class Rules:
    columns: dict[str, ColumnRule]
    # Rows that agree in these columns are duplicates.
    key: tuple[str, ...] = ()
