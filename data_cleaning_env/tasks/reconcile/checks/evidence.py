"""All that the read-only tables say about a fact table."""

from collections.abc import Iterable
from functools import cache

from data_cleaning_env.records.dataset import DataTable
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row
from data_cleaning_env.tasks.reconcile.checks.rules import RowRules
from data_cleaning_env.tasks.reconcile.checks.totals import Totals
from data_cleaning_env.tasks.reconcile.model import Schema


class Evidence:
    """It remembers its answers for each row, since certification asks again after a redraw."""

    def __init__(self, schema: Schema, tables: Iterable[DataTable]) -> None:
        by_name = {table.name: table for table in tables}
        self.layout = Layout(schema)
        self.rules = RowRules(self.layout, by_name)
        self.totals = Totals(self.layout)
        self.trusted = self.totals.read(by_name)
        self.entries = cache(self.totals.entries)
        self.key = cache(self.layout.key)
        self.is_broken = cache(self._is_broken)
        self.completions = cache(self._completions)

    def _is_broken(self, row: Row) -> bool:
        return bool(self.rules.broken(row))

    def _completions(self, row: Row, locked: frozenset[int] = frozenset()) -> tuple[Row, ...]:
        return tuple(dict.fromkeys(self.rules.completions(row, locked)))
