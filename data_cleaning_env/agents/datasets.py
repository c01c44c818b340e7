"""What every agent of a data set needs: to read its tables through the public actions."""

from collections.abc import Generator, Sequence

from data_cleaning_env.play.actions import run_sql
from data_cleaning_env.records.dataset import Column, DataRow, DataTable
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json


def read_tables(observation: Json) -> Generator[Json, Json, dict[str, DataTable]]:
    """Every table of the reset's `tables`, by name: `tables = yield from read_tables(first)`."""
    tables = {}
    for listing in observation["tables"]:
        tables[listing["name"]] = yield from read_table(listing)
    return tables


def read_table(listing: Json) -> Generator[Json, Json, DataTable]:
    """One entry of an observation's `tables`. It takes an action for each 10,000 rows or so."""
    rows: list[DataRow] = []
    name = quote_name(listing["name"])
    while len(rows) < listing["rows"]:
        answer = yield run_sql(f"SELECT * FROM {name} NOT INDEXED LIMIT -1 OFFSET {len(rows)}")
        rows += map(tuple, answer["query_result"]["rows"])
    return listed_table(listing, rows)


def listed_table(listing: Json, rows: Sequence[DataRow] = ()) -> DataTable:
    columns = tuple(Column(each["name"], each["type"], each["note"]) for each in listing["columns"])
    return DataTable(listing["name"], columns, rows, listing["writable"], listing["description"])
