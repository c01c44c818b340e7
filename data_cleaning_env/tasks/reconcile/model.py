"""The true rules of a data set. Faults, certification and the solver all work from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from data_cleaning_env.records.dataset import ColumnType, DataRow, DataTable


@dataclass(frozen=True)
class Field:
    """A column of the fact table.

    Args:
        role: A `label` is only compared: a name, a code or an id. A `number` can be summed. A
            `clock` is an INTEGER hhmm from 0 to 2359. A `date` is ISO text, which sorts by time.
        decimals: The most that a REAL number has. It is compared and summed at this precision.
        note: A few words for the table's listing, such as a unit.
        money: Whether a feed could send it in minor units, or with tax.
        units: Factors from its unit to others that a feed could use, among `UNIT_FACTORS`.
    """

    name: str
    type: ColumnType
    role: Literal["label", "number", "clock", "date"] = "label"
    decimals: int = 0
    note: str = ""
    money: bool = False
    units: tuple[float, ...] = ()


@dataclass(frozen=True)
class Formula:
    """`target = left operator right` in every row. Adding minutes to a clock wraps at midnight.

    A row with two NULLs among the three passes, and a row with one does not.
    """

    target: str
    left: str
    operator: Literal["+", "-", "*"]
    right: str


@dataclass(frozen=True)
class Lookup:
    """Each row refers to a row of a trusted table, and may repeat some of its columns.

    Args:
        table: The trusted table.
        on: Its key columns, by the fact table's columns. A row with a NULL among them passes.
        copies: Its columns that the fact table repeats, by the fact table's names for them.
        valid: For a dated mapping, its columns with the first and the last day that a row holds
            for. They are compared with the schema's `date`.
    """

    table: str
    on: Mapping[str, str]
    copies: Mapping[str, str] = field(default_factory=dict)
    valid: tuple[str, str] | None = None


@dataclass(frozen=True)
class Dependency:
    """Rows that agree on `on` agree on `column`. No table lists the values.

    It only suggests repairs: a summary of `column` must confirm them.
    """

    on: tuple[str, ...]
    column: str


@dataclass(frozen=True)
class Summary:
    """Trusted totals of the fact table, one row for each group. A NULL adds nothing to a sum.

    If the data set has no table of this name, it is computed from the clean rows. One that it has
    must agree with them exactly. A group that is not listed has no rows.

    Args:
        by: Its grouping columns, by the fact table's columns.
        sums: Its columns of sums, by the fact table's `number` columns.
        count: Its column with the number of rows, if it has one.
        description: For the listing of a computed table.
    """

    table: str
    by: Mapping[str, str]
    sums: Mapping[str, str] = field(default_factory=dict)
    count: str | None = None
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Schema:
    """A fact table and the rules that its clean rows keep, with few exceptions.

    A wrong number that breaks no formula or lookup can be certified only where its groups have
    one row in common. So a number is best summed in two or three summaries that cross each other.

    Args:
        table: The fact table's name.
        fields: Its columns. None is named `id`, which the engine adds.
        key: The columns that tell one row from another. With none, all of them do.
        key_repeats: Whether sound rows may share a key, as two like lines of an invoice do.
        feed: The column that says where a row came from. No rule or summary may use it.
        date: The column that periods and dated mappings go by.
        sequence: Orders the rows of one day, so that a fault can begin in the course of it.
        batches: Where there is no feed: columns of which one value's rows can go wrong together.
        held: A name for the table of rows that the loader set aside, which the engine makes. With
            none, a row is lost only if the summaries give all of it.
    """

    table: str
    fields: tuple[Field, ...]
    key: tuple[str, ...] = ()
    key_repeats: bool = False
    feed: str | None = None
    date: str | None = None
    sequence: str | None = None
    batches: tuple[str, ...] = ()
    formulas: tuple[Formula, ...] = ()
    lookups: tuple[Lookup, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    summaries: tuple[Summary, ...] = ()
    held: str | None = None
    description: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.fields)


@dataclass(frozen=True, kw_only=True)
class CleanData:
    """What faults are planted in: `instance.build(data, rng)` makes an episode's instance of it.

    Args:
        rows: The clean fact rows, in the order of the schema's fields and with no id.
        tables: The read-only tables: all that lookups name, any summaries, and any others.
        spare: Rows that pass the lookups and are in no summary. They stand for voided records,
            which a fault can load and which make the held table more than a list of answers.
        purpose: The brief's opening: what the data is and what it is for.
        notes: What a reader must be told that the rules do not say, a sentence or two each.
    """

    schema: Schema
    rows: Sequence[DataRow]
    tables: tuple[DataTable, ...] = ()
    spare: Sequence[DataRow] = ()
    purpose: str = ""
    notes: tuple[str, ...] = ()


class NothingToCertify(ValueError):
    """No fault can be planted whose repair the visible tables settle. The message says why."""
