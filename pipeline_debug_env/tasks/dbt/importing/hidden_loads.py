"""Loads with the shape of the visible one and other values, on which a patch for its rows fails.

Joined columns shift together, and a value that the SQL names stays as it is. So the same cases
occur, and SQL that is right on the visible rows for the right reason is right on these.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dataops_core.engines.duckdb import Table, engine
from dataops_core.engines.quoting import quote_name, quote_text
from pipeline_debug_env.tasks.dbt.column_types import is_number, is_text, is_time
from pipeline_debug_env.tasks.dbt.importing.lineage import Lineage, SourceColumn

# Weekdays stay as they are.
_DAYS_BACK = 364


@dataclass(frozen=True, eq=False)
class Shift:
    """New values for columns that change together, each as SQL."""

    expressions: Mapping[SourceColumn, str]

    @property
    def sources(self) -> frozenset[str]:
        return frozenset(column.table for column in self.expressions)


class HiddenLoad:
    def __init__(self, sources: Mapping[str, Table], lineage: Lineage) -> None:
        self._sources, self._lineage = sources, lineage
        self._types = {
            SourceColumn(table, name): kind
            for table, rows in sources.items()
            for name, kind in engine().shape(rows).columns.items()
        }

    def value_shifts(self) -> list[Shift]:
        """Other keys, amounts and texts, under which every model should keep its number of rows."""
        return list(self._value_shifts())

    def time_shifts(self) -> list[Shift]:
        """One for all the times together, if there are any."""
        earlier = {
            column: f"cast({quote_name(column.name)} - interval {_DAYS_BACK} day as {kind})"
            for column, kind in self._types.items()
            if is_time(kind)
        }
        return [Shift(earlier)] if earlier else []

    def apply(self, shifts: Sequence[Shift]) -> dict[str, Table]:
        replaced: dict[str, list[str]] = {}
        for shift in shifts:
            for column, sql in shift.expressions.items():
                replaced.setdefault(column.table, []).append(f"{sql} as {quote_name(column.name)}")
        return {
            table: Table.query(
                f"select * replace ({', '.join(sorted(columns))}) from t",
                {"t": self._sources[table]},
            )
            for table, columns in replaced.items()
        }

    def _value_shifts(self) -> Iterator[Shift]:
        groups = self._lineage.key_groups()
        for group in groups:
            named = {each for column in group for each in self._lineage.literals.get(column, ())}
            offset = 7 + max(map(self._largest, group))
            shifted = {column: self._shifted(column, f"+ {offset}", named) for column in group}
            yield Shift({column: sql for column, sql in shifted.items() if sql})
        keys = {column for group in groups for column in group}
        for column, kind in self._types.items():
            named = self._lineage.literals.get(column, set())
            # A scaled amount would cross a threshold, though never that of 0.
            if column in keys or (is_number(kind) and named - {"0"}):
                continue
            if sql := self._shifted(column, "* 3", named):
                yield Shift({column: sql})

    def _shifted(self, column: SourceColumn, arithmetic: str, named: set[str]) -> str | None:
        name, kind = quote_name(column.name), self._types[column]
        if is_number(kind):
            new = f"cast({name} {arithmetic} as {kind})"
        elif kind == "UUID":
            new = f"cast(md5({name}::varchar) as uuid)"
        elif is_text(kind):
            new = (
                f"case when regexp_full_match({name}, '[1-9][0-9]{{0,15}}') "
                f"then cast(cast({name} as bigint) {arithmetic} as varchar) "
                f"when regexp_full_match({name}, '[A-Za-z][^{{}}]*') then {name} || 'x' "
                f"else {name} end"
            )
        else:
            return None
        if not named:
            return new
        kept = ", ".join(quote_text(each.lower()) for each in sorted(named))
        return f"case when lower({name}::varchar) in ({kept}) then {name} else {new} end"

    def _largest(self, column: SourceColumn) -> int:
        query = f"select max(try_cast({quote_name(column.name)}::varchar as bigint)) from t"
        (largest,) = engine().row(Table.query(query, {"t": self._sources[column.table]}))
        return max(int(largest or 0), 0)
