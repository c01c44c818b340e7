"""Whether two tables hold the same rows, in any order of rows and of columns."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dataops_core.engines.duckdb.engine import engine
from dataops_core.engines.duckdb.policy import folded
from dataops_core.engines.duckdb.tables import Table
from dataops_core.engines.quoting import quote_name
from dataops_core.errors import listed

# A sum in another order differs in its last digits, and a 32-bit FLOAT has only seven.
_TOLERANCE = 1e-9
_FLOAT_TOLERANCE = 1e-6
_NEAR_ZERO = 1e-7
# DuckDB hashes these alike: a 128-bit -1 and 0, an empty list and NULL, and with a collation
# 'a' and 'A'.
_WEAKLY_HASHED = re.compile(
    r"VARCHAR|HUGEINT|DECIMAL\((19|[23]\d),|STRUCT|TUPLE|MAP|UNION|VARIANT|\]$"
)


@dataclass(frozen=True, slots=True)
class Difference:
    # It names columns and counts, and never quotes a value.
    reason: str
    # The expected columns that are wrong: all of them, where the rows themselves are.
    columns: frozenset[str]


def digest(table: Table, columns: Iterable[str]) -> int:
    """A sum of the rows' hashes: their order is ignored, and two tables' digests subtract."""
    return _hash_sums(table, [", ".join(_hashed(table, columns))])[0]


def difference(expected: Table, actual: Table) -> Difference | None:
    """None if `actual` has the expected columns with the expected rows. It may have more columns.

    Duplicates count. A number equals the same number of another type, and a date its midnight.
    """
    if expected.key == actual.key:
        return None
    wanted, given = engine().shape(expected), engine().shape(actual)
    names = list(wanted.columns)
    types = {folded(name): kind for name, kind in given.columns.items()}
    if wanted.row_count != given.row_count:
        counts = f"{given.row_count:,} rows in place of {wanted.row_count:,}"
        return Difference(f"it has {counts}", frozenset(names))
    missing = [name for name in names if folded(name) not in types]
    present = [name for name in names if folded(name) in types]
    wrong: list[str] = []
    if present:
        hashed = [(each, _hashed(each, present)) for each in (expected, actual)]
        sums = [_hash_sums(each, [*columns, ", ".join(columns)]) for each, columns in hashed]
        kinds = {name: (wanted.columns[name], types[folded(name)]) for name in present}
        suspects = [
            name
            for name, ours, theirs in zip(present, *sums, strict=False)
            if ours != theirs or len(set(kinds[name])) > 1
        ]
        values = _comparable(expected, actual, {name: kinds[name] for name in suspects})
        wrong = [name for name in suspects if Counter(values[name][0]) != Counter(values[name][1])]
        if not wrong and not missing and (suspects or sums[0] != sums[1]):
            sides = zip(*_comparable(expected, actual, kinds).values(), strict=True)
            ours, theirs = (Counter(zip(*side, strict=True)) for side in sides)
            if ours != theirs:
                return Difference("its values are on the wrong rows", frozenset(names))
    if missing:
        return Difference(f"it lacks {listed(missing, 8)}", frozenset(missing + wrong))
    return (
        Difference(f"it has wrong values in {listed(wrong, 8)}", frozenset(wrong))
        if wrong
        else None
    )


def _hashed(table: Table, columns: Iterable[str]) -> list[str]:
    kinds = {folded(name): kind for name, kind in engine().shape(table).columns.items()}
    return [_hashable(quote_name(name), kinds.get(folded(name), "")) for name in columns]


def _hashable(column: str, kind: str) -> str:
    if kind == "DOUBLE":  # rounding takes off most noise, so equal tables are seldom fetched
        return f"round({column}, 7)"
    return f"encode({column}::varchar)" if _WEAKLY_HASHED.search(kind) else column


def _hash_sums(table: Table, hashed: Sequence[str]) -> list[int]:
    sums = ", ".join(f"sum(hash({each}))" for each in hashed)
    row = engine().row(Table.query(f"select {sums} from t", {"t": table}))
    return [int(each or 0) for each in row]


def _comparable(
    expected: Table, actual: Table, kinds: dict[str, tuple[str, str]]
) -> dict[str, tuple[list[Hashable], list[Hashable]]]:
    """Each column's values in both tables, made equal where only noise parts them."""
    if not kinds:
        return {}
    fetched = []
    for side, table in enumerate((expected, actual)):
        selected = ", ".join(_selected(name, kind[side]) for name, kind in kinds.items())
        fetched.append(engine().select(Table.query(f"select {selected} from t", {"t": table})).rows)
    values = {}
    for place, (name, kind) in enumerate(kinds.items()):
        ours, theirs = ([row[place] for row in rows] for rows in fetched)
        alike = _near_numbers(ours + theirs, _FLOAT_TOLERANCE if "FLOAT" in kind else _TOLERANCE)
        values[name] = [alike.get(x, x) for x in ours], [alike.get(x, x) for x in theirs]
    return values


def _selected(name: str, kind: str) -> str:
    is_time = kind == "DATE" or (kind.startswith("TIMESTAMP") and not kind.endswith("]"))
    return f"try_cast({quote_name(name)} as timestamp)" if is_time else quote_name(name)


def _near_numbers(values: Sequence[Hashable], tolerance: float) -> dict[Hashable, Hashable]:
    """Each number that is within noise of a smaller one, and that number."""
    if not any(type(value) is float for value in values):
        return {}
    numbers = sorted({value for value in values if isinstance(value, (int, float))})
    alike: dict[Hashable, Hashable] = {}
    for smaller, larger in pairwise(numbers):
        first = alike.get(smaller, smaller)
        assert isinstance(first, (int, float))
        # Measured from the first of a run, so that a chain of small steps does not reach far.
        if math.isclose(first, larger, rel_tol=tolerance, abs_tol=_NEAR_ZERO):
            alike[larger] = first
    return alike
