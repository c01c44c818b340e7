"""A table that faults can be planted in, with all that was found about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from data_cleaning_env.reading.sqlite_file import ForeignKey
from data_cleaning_env.records.dataset import DataRow, DataTable
from data_cleaning_env.tasks.reconcile.model import Schema


@dataclass(frozen=True, kw_only=True)
class Fact:
    """What each seed draws its extract from.

    Args:
        schema: The rules that were found. Its summaries are the user's own.
        groups: The rows, in groups that an extract takes whole, such as the lines of an order. They
            are in order of time, if the table has a date.
        header: The table whose rows stand for those groups, if it may hold totals of them.
        tables: The read-only tables that an episode shows, each after one that leads to it.
        links: The references among all of these.
        added: For each column that the user's table lacks, where it comes from.
    """

    schema: Schema
    groups: Sequence[Sequence[DataRow]]
    header: str | None
    tables: tuple[DataTable, ...]
    links: tuple[ForeignKey, ...]
    added: Mapping[str, str]

    @property
    def size(self) -> int:
        return sum(map(len, self.groups))


def used_columns(schema: Schema, links: Iterable[ForeignKey], table: str) -> set[str]:
    """Those of a read-only table that a rule or a reference names."""
    used = {name for key in links if key.table == table for name in key.columns}
    used.update(name for key in links if key.parent == table for name in key.parent_columns)
    for lookup in (each for each in schema.lookups if each.table == table):
        used.update(lookup.copies.values(), lookup.valid or ())
    for summary in (each for each in schema.summaries if each.table == table):
        used.update(summary.by.values(), summary.sums.values(), filter(None, [summary.count]))
    return used
