"""SQL that turns a writable table into given rows, for oracles and for agents that plan offline."""

import json
from collections.abc import Iterable, Iterator, Sequence

from data_cleaning_env.records.dataset import DataRow, DataTable
from dataops_core.engines.quoting import quote_name, quote_text

# Within the sandbox's limit for a statement and, once escaped, the server's for a frame.
_STATEMENT_CHARS = 1_500_000
# In ASCII, so that a character is a byte on the wire.
_compact_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def rewrite(table: DataTable, rows: Iterable[DataRow]) -> list[str]:
    """A DELETE, an UPDATE and an INSERT, each only if it is needed, and split if it is very long.

    Args:
        table: The table as it stands.
        rows: All that it should hold. A row whose id is None or not in the table is inserted.
    """
    name, columns = quote_name(table.name), [quote_name(each) for each in table.column_names]
    before = {row[0]: row for row in table.rows}
    after = list(rows)
    kept = {row[0] for row in after}
    deleted = [(key,) for key in before if key not in kept]
    changed = [row for row in after if before.get(row[0], row) != row]
    # Those with an id go first, since SQLite might give that id to another.
    added = sorted((row for row in after if row[0] not in before), key=lambda row: row[0] is None)
    edited = [
        at for at in range(len(columns)) if any(row[at] != before[row[0]][at] for row in changed)
    ]
    assignments = ", ".join(f"{columns[at]} = new.value ->> {n}" for n, at in enumerate(edited, 1))
    values = ", ".join(f"value ->> {at}" for at in range(len(columns)))
    return [
        *(
            f"DELETE FROM {name} WHERE id IN (SELECT value ->> 0 FROM {source})"
            for source in _sources(deleted)
        ),
        *(
            f"UPDATE {name} AS old SET {assignments} FROM {source} AS new "
            "WHERE old.id = new.value ->> 0"
            for source in _sources([(row[0], *(row[at] for at in edited)) for row in changed])
        ),
        *(f"INSERT INTO {name} SELECT {values} FROM {source}" for source in _sources(added)),
    ]


def _sources(rows: Sequence[DataRow]) -> Iterator[str]:
    """Calls of json_each that give these rows between them."""
    batches: list[list[str]] = []
    room = 0
    for text in map(_compact_json, rows):
        if len(text) >= room:
            batches.append([])
            room = _STATEMENT_CHARS
        batches[-1].append(text)
        room -= len(text) + 1
    return (f"json_each({quote_text('[' + ','.join(batch) + ']')})" for batch in batches)
