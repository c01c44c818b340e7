"""Indexes for a statement that looks rows up by a column, since an agent cannot create any."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dataops_core.engines.quoting import quote_name
from dataops_core.engines.sqlite import Database

_MAX_INDEXES = 3
_CHARS_SEARCHED = 20_000
# A column, perhaps inside lower() or trim(), equal to a column of a named table or alias.
_LOOKUP = re.compile(
    r'\b((?:(?:lower|upper|trim)\(){0,2})(?:\w{1,64}\.)?"?(\w{1,64})"?\){0,2}\s{0,20}=\s{0,20}'
    r'\1\w{1,64}\."?\2\b',
    re.IGNORECASE,
)


@contextmanager
def indexed(database: Database, table: str, columns: Sequence[str], sql: str) -> Iterator[None]:
    """Without one, a subquery that runs for each row reads the whole table each time."""
    names = {name.lower(): quote_name(name) for name in columns}
    keys = dict.fromkeys(
        calls + names[column] + ")" * calls.count("(")
        for calls, column in _LOOKUP.findall(sql[:_CHARS_SEARCHED].lower())
        if column in names
    )
    indexes = {f"lookup_{number}": key for number, key in enumerate([*keys][:_MAX_INDEXES])}
    for name, key in indexes.items():
        database.connection.execute(f"CREATE INDEX {name} ON {table} ({key})")
    try:
        yield
    finally:
        for name in indexes:
            database.connection.execute(f"DROP INDEX {name}")
