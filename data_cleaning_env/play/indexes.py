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
# Every lookup has this, which is far quicker to search for.
_RIGHT_SIDE = re.compile(r"=\s*+(?:(?:lower|upper|trim)\()*+\w++\.", re.IGNORECASE)
_LONGEST_LEFT_SIDE = 200


@contextmanager
def indexed(database: Database, table: str, columns: Sequence[str], sql: str) -> Iterator[None]:
    """Without one, a subquery that runs for each row reads the whole table each time."""
    keys = _lookup_keys(columns, sql[:_CHARS_SEARCHED].lower())
    indexes = {f"lookup_{number}": key for number, key in enumerate(keys[:_MAX_INDEXES])}
    for name, key in indexes.items():
        database.connection.execute(f"CREATE INDEX {name} ON {table} ({key})")
    try:
        yield
    finally:
        for name in indexes:
            database.connection.execute(f"DROP INDEX {name}")


def _lookup_keys(columns: Sequence[str], sql: str) -> list[str]:
    first = _RIGHT_SIDE.search(sql)
    if first is None:
        return []
    names = {name.lower(): quote_name(name) for name in columns}
    keys = (
        calls + names[column] + ")" * calls.count("(")
        for calls, column in _LOOKUP.findall(sql, max(0, first.start() - _LONGEST_LEFT_SIDE))
        if column in names
    )
    return list(dict.fromkeys(keys))
