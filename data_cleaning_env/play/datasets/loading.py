"""Puts a data set's tables into SQLite. The truth is never there."""

from collections.abc import Sequence

from data_cleaning_env.records.dataset import DataTable
from dataops_core.engines.quoting import quote_name
from dataops_core.engines.sqlite.policy import Access
from dataops_core.engines.sqlite.workspace import Base, empty_database


def load(tables: Sequence[DataTable]) -> Base:
    with empty_database() as database:
        connection = database.connection
        with connection:
            for table in tables:
                name = quote_name(table.name)
                connection.execute(_create_table(table))
                marks = ", ".join("?" * len(table.columns))
                connection.executemany(f"INSERT INTO {name} VALUES ({marks})", table.rows)
                for number, columns in enumerate(table.indexes, 1):
                    index = quote_name(f"{table.name} index {number}")
                    keys = ", ".join(map(quote_name, columns))
                    connection.execute(f"CREATE INDEX {index} ON {name} ({keys})")
        access = {table.name: Access(table.writable, table.editable) for table in tables}
        return Base.of(database, access)


def _create_table(table: DataTable) -> str:
    """STRICT, so that a grader meets no value of another type."""
    columns = [f"{quote_name(column.name)} {column.type}" for column in table.columns]
    if table.writable:
        columns[0] += " PRIMARY KEY"
    return f"CREATE TABLE {quote_name(table.name)} ({', '.join(columns)}) STRICT"
