"""What an agent's statement may read, write and call."""

from collections.abc import Iterable

import apsw

from dataops_core.engines.sqlite.builtins import DATE_FUNCTIONS
from dataops_core.engines.sqlite.helpers import HELPERS
from dataops_core.errors import shown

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
