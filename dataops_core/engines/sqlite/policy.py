"""What an agent's statement may read, write and call."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import apsw

from dataops_core.engines.sqlite.builtins import DATE_FUNCTIONS
from dataops_core.engines.sqlite.helpers import HELPERS
from dataops_core.engines.sqlite.matching import MATCHING_HELPERS
from dataops_core.errors import listed, shown

_BUILT_IN = """
    abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like likelihood
    likely lower ltrim max min nullif octet_length printf quote replace round rtrim sign substr
    substring trim typeof unicode unistr unlikely upper
    avg count group_concat median percentile percentile_cont percentile_disc string_agg sum total
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank
    row_number
    acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power
    radians sin sqrt tan trunc
    -> ->> json json_array json_array_length json_extract json_group_array json_group_object
    json_object json_quote json_type json_valid
"""
FUNCTIONS = frozenset([*_BUILT_IN.split(), *DATE_FUNCTIONS, *(each.name for each in HELPERS)])

_SCHEMA_TABLES = ("sqlite_master", "sqlite_schema")
_MATCHING_FUNCTIONS = frozenset(each.name for each in MATCHING_HELPERS)
_ROW_WRITES = (apsw.SQLITE_INSERT, apsw.SQLITE_UPDATE, apsw.SQLITE_DELETE)
_SCRATCH_CHANGES = {
    apsw.SQLITE_CREATE_TABLE: "Created the table",
    apsw.SQLITE_CREATE_VIEW: "Created the view",
    apsw.SQLITE_CREATE_INDEX: "Created the index",
    apsw.SQLITE_DROP_TABLE: "Dropped the table",
    apsw.SQLITE_DROP_VIEW: "Dropped the view",
    apsw.SQLITE_DROP_INDEX: "Dropped the index",
}


class Policy:
    """An SQLite authorizer that refuses whatever it does not know, and remembers why."""

    def __init__(
        self, hidden: Iterable[str] = (), writable: str | None = None, protected: Iterable[str] = ()
    ) -> None:
        self.writable = writable
        self._hidden = {name.lower() for name in hidden}
        if self._hidden.intersection(_SCHEMA_TABLES):
            self._hidden.update(_SCHEMA_TABLES)
        self._protected = frozenset(protected)
        self.refusal: str | None = None

    @property
    def keywords(self) -> tuple[str, ...]:
        """What a statement may begin with."""
        return ("SELECT",) if self.writable is None else ("SELECT", "UPDATE", "DELETE")

    def __call__(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        refusal = self._refusal(action, first or "", second or "")
        self.refusal = self.refusal or refusal
        return apsw.SQLITE_DENY if refusal else apsw.SQLITE_OK

    def _refusal(self, action: int, first: str, second: str) -> str | None:
        if action in (apsw.SQLITE_SELECT, apsw.SQLITE_RECURSIVE):
            return None
        if action == apsw.SQLITE_FUNCTION:
            return None if second.lower() in FUNCTIONS else f"{second}() is not offered here."
        if action == apsw.SQLITE_READ:
            closed = first.lower() in self._hidden
            return f"The table {shown(first)} cannot be read." if closed else None
        if self.writable is None:
            return "Only a SELECT on the tables is allowed."
        if action not in (apsw.SQLITE_UPDATE, apsw.SQLITE_DELETE) or first != self.writable:
            return f"Only a SELECT, UPDATE or DELETE on {self.writable} is allowed."
        return f"The column {second} cannot be changed." if second in self._protected else None


class Access(NamedTuple):
    """What an agent may do to a table that it was given."""

    writable: bool = False
    # If given, only these columns can be updated, and no row deleted or inserted.
    editable: tuple[str, ...] | None = None

    def refusal(self, table: str, action: int, column: str | None = None) -> str | None:
        if not self.writable:
            return f"The table {table} is read-only."
        if self.editable is None:
            return None
        if action == apsw.SQLITE_UPDATE and column in (None, *self.editable):
            return None
        return f"The table {table} takes only an UPDATE of {listed(self.editable)}."


class WorkspacePolicy(Policy):
    """Also allows scratch tables, views and indexes, and writes to tables by their `Access`."""

    def __init__(self, tables: Mapping[str, Access], may_write: bool) -> None:
        super().__init__()
        self._tables = tables
        self._may_write = may_write
        # SQLite's code and the name, if the statement creates or drops something.
        self.scratch_change: tuple[int, str] | None = None

    @property
    def keywords(self) -> tuple[str, ...]:
        writing = ("INSERT", "UPDATE", "DELETE", "CREATE", "DROP") if self._may_write else ()
        return ("SELECT", *writing)

    @property
    def scratch_message(self) -> str | None:
        if self.scratch_change is None:
            return None
        action, name = self.scratch_change
        return f"{_SCRATCH_CHANGES[action]} {shown(name)}"

    def __call__(
        self, action: int, first: str | None, second: str | None, *more: str | None
    ) -> int:
        # A name in `temp` would hide the table of that name.
        if more[0] == "temp" and action != apsw.SQLITE_READ:
            self.refusal = self.refusal or "There is no temp schema here. Give a plain name."
            return apsw.SQLITE_DENY
        return super().__call__(action, first, second)

    def _refusal(self, action: int, first: str, second: str) -> str | None:
        if action == apsw.SQLITE_FUNCTION and second.lower() in _MATCHING_FUNCTIONS:
            return None
        if not self._may_write:
            return super()._refusal(action, first, second)
        if action in _ROW_WRITES:
            # CREATE and DROP write to the schema table, which SQLite lets nothing else do.
            access = self._tables.get(first)
            return access.refusal(first, action, second) if access else None
        if action == apsw.SQLITE_DROP_TABLE and first in self._tables:
            return f"The table {first} cannot be dropped."
        if action in _SCRATCH_CHANGES:
            self.scratch_change = self.scratch_change or (action, first)
            return None
        if action == apsw.SQLITE_REINDEX:  # as part of CREATE INDEX
            return None
        if action in (
            apsw.SQLITE_FUNCTION,
            apsw.SQLITE_SELECT,
            apsw.SQLITE_RECURSIVE,
            apsw.SQLITE_READ,
        ):
            return super()._refusal(action, first, second)
        return "Only tables, views and indexes can be created or dropped, and no pragma read."
