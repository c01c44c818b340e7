"""A fact table while its rules are being found."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from data_cleaning_env.tasks.dataset.finding.series import Frame, Series, free_name
from data_cleaning_env.tasks.reconcile.model import Formula, Lookup


class Join(NamedTuple):
    lookup: Lookup
    parent: Frame
    # For each fact row, the place of its row in the parent.
    places: list[int | None]

    def column(self, name: str) -> Series:
        """A column of the parent, as each fact row sees it."""
        theirs = self.parent.columns[name]
        values = [None if at is None else theirs.values[at] for at in self.places]
        return Series(name, theirs.type, values)


class Draft:
    """It gains a column where a period or a user's total needs one that the table only implies."""

    def __init__(self, frame: Frame) -> None:
        self.name, self.size = frame.name, frame.size
        # The episode has an `id` of its own.
        self.names = {
            name: free_name(name, frame.columns) if name.casefold() == "id" else name
            for name in frame.columns
        }
        self.columns = {
            ours: frame.columns[name] if ours == name else replace(frame.columns[name], name=ours)
            for name, ours in self.names.items()
        }
        self.date = frame.date.name if frame.date else None
        self.joins: list[Join] = []
        self.formulas: list[Formula] = []
        # For each added column, where it comes from.
        self.added: dict[str, str] = {}

    @property
    def copies(self) -> Mapping[str, str]:
        return {k: v for join in self.joins for k, v in join.lookup.copies.items()}

    @property
    def referring(self) -> set[str]:
        return {name for join in self.joins for name in join.lookup.on}

    @property
    def quantities(self) -> list[Series]:
        referring = self.referring
        return [
            each
            for each in self.columns.values()
            if each.is_quantity and len(each.counts) > 1 and each.name not in referring
        ]

    def borrow(self, number: int, name: str) -> str:
        """The name here of a column of a join's parent. It is added if none repeats it yet."""
        join = self.joins[number]
        for ours, theirs in join.lookup.copies.items():
            if theirs == name:
                return ours
        ours = self.add(join.column(name), f"from {join.parent.name}.{name}")
        lookup = replace(join.lookup, copies={**join.lookup.copies, ours: name})
        self.joins[number] = join._replace(lookup=lookup)
        return ours

    def multiply(self, left: str, right: str) -> str:
        """The name of the column that holds this product, which is added if there is none."""
        for each in self.formulas:
            if each.operator == "*" and {each.left, each.right} == {left, right}:
                return each.target
        name = self.add(product(self.columns[left], self.columns[right]), f"{left} * {right}")
        self.formulas.append(Formula(name, left, "*", right))
        return name

    def add(self, series: Series, source: str) -> str:
        """The name that the new column gets. A second call with its source adds nothing."""
        for name, known in self.added.items():
            if known == source:
                return name
        name = free_name(series.name, ["id", *self.columns])
        self.columns[name], self.added[name] = replace(series, name=name), source
        return name


def product(left: Series, right: Series) -> Series:
    decimals = (left.decimals or 0) + (right.decimals or 0)
    values = [
        None if a is None or b is None else round(a * b, decimals)
        for a, b in zip(left.values, right.values, strict=True)
    ]
    return Series("amount", "INTEGER" if left.type == right.type == "INTEGER" else "REAL", values)
