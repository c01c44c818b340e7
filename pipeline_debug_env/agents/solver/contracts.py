"""Reads a contract: which columns a node's rows depend on, and what those rows must be."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from pipeline_debug_env.agents.solver import phrases
from pipeline_debug_env.agents.solver.phrases import INPUT, names

_COLUMN_LINE = re.compile(r"- (`.+?`)(?: \([^()]*\))?: (.+)\.")


@dataclass
class Contract:
    grain: list[str] = field(default_factory=list)
    # A source has none. Several are stacked.
    inputs: list[str] = field(default_factory=list)
    # Each column's definition, in the contract's words.
    columns: dict[str, str] = field(default_factory=dict)
    joins: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)
    # The window in which only the first row is kept.
    pick: str | None = None
    grouped: bool = False
    # A source's promises about a whole load, as SQL that is true of it.
    totals: list[str] = field(default_factory=list)
    # The columns that decide which rows there are.
    row_columns: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, words: str) -> "Contract":
        contract = cls()
        for line in words.splitlines():
            if match := _COLUMN_LINE.fullmatch(line):
                for name in names(match[1]):
                    contract.columns[name] = f"`{name}`" if match[2] == "unchanged" else match[2]
            else:
                contract._read_line(line.removesuffix("."))
        return contract

    def _read_line(self, line: str) -> None:
        label, _, rest = line.partition(": ")
        if label == "Grain":
            self.grain = names(rest)
        elif label == "Input":
            self.inputs = names(rest)
        elif label == "Match":
            self._read_match(rest)
        elif label == "Keep":
            self.filters.append(phrases.condition(rest.removeprefix("rows where ")))
            self.row_columns += names(rest)
        elif label == "Pick":
            self._read_pick(rest)
        elif line == "Rows are grouped by the grain":
            self.grouped = True
        elif match := re.search(r"^Completeness: .* (\d+) distinct `(\w+)`", line):
            self.totals.append(f"COUNT(DISTINCT {match[2]}) = {match[1]}")
        elif match := re.search(r"^Freshness: the latest `(\w+)` is (.+)", line):
            self.totals.append(f"MAX({match[1]}) = {match[2]}")

    def _read_match(self, words: str) -> None:
        table, *keys = names(words)
        pairs = list(zip(keys[::2], keys[1::2], strict=True))
        on = " AND ".join(f"{INPUT}.{ours} = {table}.{its}" for ours, its in pairs)
        self.joins.append(f"{'LEFT JOIN' if words.endswith('kept') else 'JOIN'} {table} ON {on}")
        self.row_columns += [name for ours, its in pairs for name in (ours, f"{table}.{its}")]

    def _read_pick(self, words: str) -> None:
        each, _, order = words.partition("the one row with")
        keys = (
            f"{name} DESC" if end == "highest" else name
            for end, name in re.findall(r"(highest|lowest) `(\w+)`", order)
        )
        self.pick = f"PARTITION BY {', '.join(names(each))} ORDER BY {', '.join(keys)}"
        self.row_columns += names(words)

    def reads(self, wanted: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each table and column on which these columns, or the rows themselves, depend."""
        wanted = [*wanted, *(self.grain if self.grouped else ())]
        used = [name for column in wanted for name in names(self.columns.get(column, ""))]
        for name in (*self.row_columns, *used):
            table, _, column = name.rpartition(".")
            for parent in [table] if table else self.inputs:
                yield parent, column

    def sql(self) -> str:
        """The SELECT that keeps a transform's contract."""
        values = {name: phrases.formula(words) for name, words in self.columns.items()}
        selected = ", ".join(f"{value} AS {name}" for name, value in values.items())
        lines = [f"SELECT {selected}", f"FROM {self._input()} AS {INPUT}", *self.joins]
        if self.filters:
            lines.append(f"WHERE {' AND '.join(self.filters)}")
        if self.grouped:
            lines.append(f"GROUP BY {', '.join(values[name] for name in self.grain)}")
        return "\n".join(lines)

    def _input(self) -> str:
        table = self.inputs[0]
        if len(self.inputs) > 1:
            read = (column for parent, column in self.reads(self.columns) if parent == table)
            columns = ", ".join(dict.fromkeys(read))
            stacked = (f"SELECT {columns} FROM {name}" for name in self.inputs)
            table = f"({' UNION ALL '.join(stacked)})"
        if self.pick:
            placed = f"SELECT *, ROW_NUMBER() OVER ({self.pick}) AS place FROM {table}"
            table = f"(SELECT * FROM ({placed}) WHERE place = 1)"
        return table
