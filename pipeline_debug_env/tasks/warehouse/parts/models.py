"""A model: one description from which both a node's SQL and its contract are written.

A fault changes the description and writes the SQL again, so faulty SQL looks like any other.
"""

from dataclasses import dataclass, replace
from itertools import groupby

from pipeline_debug_env.dag.pipeline import Column, Node
from pipeline_debug_env.tasks.warehouse.parts.formulas import (
    Aggregate,
    Condition,
    Formula,
    NotListed,
    Ranking,
    Ref,
    names_in_words,
)


@dataclass(frozen=True, slots=True)
class Output:
    """A column of a model. Without a formula, it is the input's column of the same name."""

    column: Column
    formula: Formula | None = None
    meaning: str = ""

    @property
    def name(self) -> str:
        return self.column.name


@dataclass(frozen=True, slots=True)
class Match:
    table: str
    alias: str
    # Pairs of the input's column and the table's.
    keys: tuple[tuple[str, str], ...]
    keeps_unmatched: bool = True

    def sql(self) -> str:
        keys = "\n    and ".join(f"{self.alias}.{its} = base.{ours}" for ours, its in self.keys)
        kind = "left" if self.keeps_unmatched else "inner"
        return f"{kind} join {self.table} as {self.alias}\n    on {keys}"

    def words(self) -> str:
        keys = " and ".join(f"`{ours}` = `{its}`" for ours, its in self.keys)
        fate = "kept" if self.keeps_unmatched else "dropped"
        return f"Match: `{self.table}` on {keys}; rows with no match are {fate}."


@dataclass(frozen=True, slots=True)
class Pick:
    """Keeps one version of each row of the model's grain."""

    order: tuple[str, ...]
    ranking: Ranking
    newest: bool = True


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    purpose: str
    grain: tuple[str, ...]
    # Several are stacked.
    inputs: tuple[str, ...]
    outputs: tuple[Output, ...]
    matches: tuple[Match, ...] = ()
    keeps: tuple[Condition, ...] = ()
    pick: Pick | None = None
    # An input of a union, and two columns that its branch lists in each other's place.
    crossed: tuple[str, str, str] | None = None
    enforced: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(output.column for output in self.outputs)

    @property
    def parents(self) -> tuple[str, ...]:
        lists = (keep.table for keep in self.keeps if isinstance(keep, NotListed))
        return (*self.inputs, *(match.table for match in self.matches), *lists)

    @property
    def grouped(self) -> bool:
        return any(isinstance(formula.head, Aggregate) for _, formula in self.formulas())

    def formulas(self) -> list[tuple[str, Formula]]:
        return [(output.name, output.formula) for output in self.outputs if output.formula]

    def computing(self, name: str, formula: Formula) -> "Model":
        """The model with another formula for this column."""
        outputs = (
            replace(each, formula=formula) if each.name == name else each for each in self.outputs
        )
        return replace(self, outputs=tuple(outputs))

    def node(self) -> Node:
        return Node(
            self.name,
            self.contract(),
            self.columns,
            self.parents,
            self.sql(),
            enforced=self.enforced,
            key=self.grain,
        )

    def sql(self) -> str:
        if len(self.inputs) > 1:
            return "\nunion all\n".join(self._branch(table) for table in self.inputs)
        select = "select\n    " + ",\n    ".join(map(self._selected, self.outputs))
        if self.pick:
            return f"{self._ranked(self.pick)}\n{select}\nfrom ranked\nwhere version_rank = 1"
        lines = [select, f"from {self.inputs[0]}{' as base' if self.matches else ''}"]
        lines += [match.sql() for match in self.matches]
        if self.keeps:
            lines.append(
                "where " + "\n    and ".join(keep.sql(self._qualify) for keep in self.keeps)
            )
        if self.grouped:
            lines.append(f"group by {', '.join(self.grain)}")
        return "\n".join(lines)

    def contract(self) -> str:
        inputs = names_in_words(self.inputs)
        if len(self.inputs) > 1:
            inputs = f"all rows of {inputs}, stacked by column name"
        grain = names_in_words(self.grain)
        lines = [self.purpose, f"Grain: one row per {grain}.", f"Input: {inputs}."]
        lines += [match.words() for match in self.matches]
        lines += [f"Keep: rows where {keep.words()}." for keep in self.keeps]
        if self.pick:
            end = "highest" if self.pick.newest else "lowest"
            order = ", then ".join(f"the {end} `{name}`" for name in self.pick.order)
            lines.append(f"Pick: for each {grain}, the one row with {order}.")
        if self.grouped:
            lines.append("Rows are grouped by the grain.")
        for formula, outputs in groupby(self.outputs, lambda output: output.formula):
            if formula is None:
                lines.append(f"- {names_in_words(each.name for each in outputs)}: unchanged.")
            else:
                lines += [column_line(each.name, each.meaning, formula.words()) for each in outputs]
        return "\n".join(lines)

    def _qualify(self, ref: Ref) -> str:
        if not self.matches:
            return ref.name
        aliases = (match.alias for match in self.matches if match.table == ref.table)
        return f"{next(aliases, 'base')}.{ref.name}"

    def _selected(self, output: Output) -> str:
        if output.formula is None:
            return self._qualify(Ref(output.name))
        value = output.formula.sql(self._qualify)
        return value if value == output.name else f"{value} as {output.name}"

    def _branch(self, table: str) -> str:
        names = [output.name for output in self.outputs]
        if self.crossed and self.crossed[0] == table:
            _, one, other = self.crossed
            names = [{one: other, other: one}.get(name, name) for name in names]
        return f"select {', '.join(names)}\nfrom {table}"

    def _ranked(self, pick: Pick) -> str:
        order = ", ".join(name + (" desc" if pick.newest else "") for name in pick.order)
        return (
            "with ranked as (\n    select\n        *,\n"
            f"        {pick.ranking}() over (partition by {', '.join(self.grain)} order by {order})"
            f" as version_rank\n    from {self.inputs[0]}\n)"
        )


def column_line(name: str, meaning: str, definition: str) -> str:
    return f"- `{name}` ({meaning}): {definition}." if meaning else f"- `{name}`: {definition}."


def carried(columns: tuple[Column, ...], *computed: Output) -> tuple[Output, ...]:
    """These columns unchanged, but for those that are computed. New ones come last."""
    outputs = {column.name: Output(column) for column in columns}
    return tuple((outputs | {output.name: output for output in computed}).values())
