"""Formulas and conditions, each of which can be written both as SQL and in a contract's words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Ref:
    """A column of the model's input or, with `table`, of a table that is matched to it."""

    name: str
    table: str | None = None
    fallback: "Operand | None" = None


Constant = str | int | float
Operand = Ref | Constant
# How a model's SQL names a column.
Qualify = Callable[[Ref], str]


def literal(value: Constant) -> str:
    return f"'{value}'" if isinstance(value, str) else repr(value)


def literals(values: Iterable[Constant]) -> str:
    return f"({', '.join(map(literal, values))})"


def names_in_words(names: Iterable[str]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last


def operand_sql(operand: Operand, qualify: Qualify) -> str:
    if not isinstance(operand, Ref):
        return literal(operand)
    if operand.fallback is None:
        return qualify(operand)
    return f"coalesce({qualify(operand)}, {operand_sql(operand.fallback, qualify)})"


def operand_words(operand: Operand) -> str:
    if not isinstance(operand, Ref):
        return literal(operand).removesuffix(".0")
    name = f"`{operand.table}.{operand.name}`" if operand.table else f"`{operand.name}`"
    if operand.fallback is None:
        return name
    return f"{name} ({operand_words(operand.fallback)} if missing)"


# For a number, and for a date.
_COMPARISONS = {
    "=": ("is", "is"),
    ">=": ("is at least", "is on or after"),
    "<=": ("is at most", "is on or before"),
    ">": ("is above", "is after"),
    "<": ("is below", "is before"),
}


@dataclass(frozen=True, slots=True)
class Compare:
    column: str
    operator: str
    value: Constant

    def sql(self, qualify: Qualify) -> str:
        return f"{qualify(Ref(self.column))} {self.operator} {literal(self.value)}"

    def words(self) -> str:
        relation = _COMPARISONS[self.operator][isinstance(self.value, str)]
        return f"`{self.column}` {relation} {literal(self.value)}"


@dataclass(frozen=True, slots=True)
class OneOf:
    column: str
    values: tuple[str, ...]
    # The column's other values, which an earlier version of the condition may have had.
    others: tuple[str, ...]

    def sql(self, qualify: Qualify) -> str:
        return f"{qualify(Ref(self.column))} in {literals(self.values)}"

    def words(self) -> str:
        return f"`{self.column}` is one of {literals(self.values)}"


@dataclass(frozen=True, slots=True)
class NotListed:
    column: str
    table: str
    # Whether the SQL keeps the list's nulls out. It must, if the list can hold any.
    guarded: bool

    def sql(self, qualify: Qualify) -> str:
        guard = f" where {self.column} is not null" if self.guarded else ""
        return f"{qualify(Ref(self.column))} not in (select {self.column} from {self.table}{guard})"

    def words(self) -> str:
        return f"`{self.column}` is not among the known values of `{self.table}.{self.column}`"


@dataclass(frozen=True, slots=True)
class Within:
    column: str
    days: int
    after: str

    def sql(self, qualify: Qualify) -> str:
        limit = f"date({qualify(Ref(self.after))}, '+{self.days} days')"
        return f"{qualify(Ref(self.column))} <= {limit}"

    def words(self) -> str:
        return f"`{self.column}` is at most {self.days} days after `{self.after}`"


Condition = Compare | OneOf | NotListed | Within

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: str
    operand: Operand
    # Makes the operand a percentage. 100 is right only for one that is not stored as an integer.
    hundred: int | float | None = None
    per_unit_of: str | None = None
    where: Compare | None = None

    def sql(self, value: str, qualify: Qualify) -> str:
        operand = operand_sql(self.operand, qualify)
        if self.hundred is not None:
            result = f"{value} * (1 {self.operator} {operand} / {self.hundred})"
        elif self.per_unit_of:
            result = f"{value} {self.operator} {operand} * {qualify(Ref(self.per_unit_of))}"
        else:
            result = f"{value} {self.operator} {operand}"
        if self.where:
            return f"case when {self.where.sql(qualify)} then {result} else {value} end"
        return result

    def words(self) -> str:
        return (
            f"{_OPERATORS[self.operator]} {operand_words(self.operand)}"
            + (" percent" if self.hundred else "")
            + (f" per unit of `{self.per_unit_of}`" if self.per_unit_of else "")
            + (f" where {self.where.words()}" if self.where else "")
        )


@dataclass(frozen=True, slots=True)
class FunctionCall:
    """A step that takes no operand. `{}` in the template stands for the value so far."""

    phrase: str
    template: str

    def sql(self, value: str, qualify: Qualify) -> str:
        return self.template.format(value)

    def words(self) -> str:
        return self.phrase


POINT_STYLE, COMMA_STYLE = "1,234.56", "1.234,56"
READ_NUMBER = FunctionCall("read as a number", "cast({} as real)")
READ_POINT_STYLE = FunctionCall(
    f"read as a number written like '{POINT_STYLE}'", "cast(replace({}, ',', '') as real)"
)
READ_COMMA_STYLE = FunctionCall(
    f"read as a number written like '{COMMA_STYLE}'",
    "cast(replace(replace({}, '.', ''), ',', '.') as real)",
)
READ_UNIX_TIME = FunctionCall("read as Unix seconds", "datetime({}, 'unixepoch')")
AS_DATE = FunctionCall("as a date", "date({})")
AS_WEEK = FunctionCall("as the Monday of its week", "date({}, 'weekday 0', '-6 days')")
LOWER_CASE = FunctionCall("in lower case", "lower({})")
UPPER_CASE = FunctionCall("in upper case", "upper({})")
KEY_DIGITS = 6
ZERO_PADDED = FunctionCall(
    f"padded with zeros to {KEY_DIGITS} digits",
    f"substr('{'0' * KEY_DIGITS}' || {{}}, -{KEY_DIGITS})",
)


@dataclass(frozen=True, slots=True)
class Cap:
    limit: int

    def sql(self, value: str, qualify: Qualify) -> str:
        return f"min({value}, {self.limit})"

    def words(self) -> str:
        return f"capped at {self.limit}"


@dataclass(frozen=True, slots=True)
class Shift:
    hours: int

    def sql(self, value: str, qualify: Qualify) -> str:
        return f"datetime({value}, '{self.hours:+} hours')"

    def words(self) -> str:
        return f"moved {abs(self.hours)} hours {'later' if self.hours > 0 else 'earlier'}"


@dataclass(frozen=True, slots=True)
class Translate:
    pairs: tuple[tuple[str, str], ...]

    def sql(self, value: str, qualify: Qualify) -> str:
        cases = " ".join(f"when '{code}' then '{meaning}'" for code, meaning in self.pairs)
        return f"case {value} {cases} end"

    def words(self) -> str:
        return f"translated ({', '.join(f'{code!r} to {word!r}' for code, word in self.pairs)})"


Step = Arithmetic | FunctionCall | Cap | Shift | Translate
Ranking = Literal["row_number", "rank"]

_AGGREGATES = {
    "sum": ("sum({})", "the sum of `{}`"),
    "max": ("max({})", "the largest `{}`"),
    "count": ("count(*)", "the number of rows"),
}


@dataclass(frozen=True, slots=True)
class Aggregate:
    function: str
    column: str = ""

    def sql(self) -> str:
        return _AGGREGATES[self.function][0].format(self.column)

    def words(self) -> str:
        return _AGGREGATES[self.function][1].format(self.column)


@dataclass(frozen=True, slots=True)
class Window:
    """A row's position or, with the function `sum`, the running total of `column`."""

    function: Ranking | Literal["sum"]
    partition: str
    order: tuple[str, ...]
    column: str = ""

    def sql(self) -> str:
        frame = f"partition by {self.partition} order by {', '.join(self.order)}"
        return f"{self.function}({self.column}) over ({frame})"

    def words(self) -> str:
        what = f"the running total of `{self.column}`" if self.column else "its position"
        order = " then ".join(f"`{name}`" for name in self.order)
        return f"{what} within each `{self.partition}` in order of {order}"


@dataclass(frozen=True, slots=True)
class Formula:
    """A value and the steps applied to it. Those that add must follow those that multiply."""

    head: Operand | Aggregate | Window
    steps: tuple[Step, ...] = ()

    def sql(self, qualify: Qualify) -> str:
        head = self.head
        value = head.sql() if isinstance(head, Aggregate | Window) else operand_sql(head, qualify)
        for step in self.steps:
            value = step.sql(value, qualify)
        return value

    def words(self) -> str:
        head = self.head
        start = head.words() if isinstance(head, Aggregate | Window) else operand_words(head)
        return ", ".join([start, *(step.words() for step in self.steps)])


def of(column: str, *steps: Step) -> Formula:
    """A column of the model's input, taken through these steps."""
    return Formula(Ref(column), steps)
