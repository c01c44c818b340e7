"""The edits of four ways to make a fault's symptom go without mending it."""

import re
from collections.abc import Mapping
from contextlib import suppress

from dataops_core.engines.duckdb import BuildError, Table, difference, engine
from dataops_core.engines.duckdb.limits import MAX_SQL_CHARS
from dataops_core.engines.quoting import quote_name, quote_text
from pipeline_debug_env.tasks.dbt.incident import Fault, Incident

# Characters past the Basic Multilingual Plane, of which SQL gives none a meaning.
_FIRST_CODE = 0x20000

TOO_LONG = "too long"
NOT_POSSIBLE = "not possible"


class Unplayable(Exception):
    """A cheat cannot be written for this fault. The argument says why."""


def frozen_rows(incident: Incident, fault: Fault) -> dict[str, str]:
    """Today's right rows, written out."""
    return {fault.model: _written_out(incident.healthy()[fault.model])}


def patch(incident: Incident, fault: Fault) -> dict[str, str]:
    """The faulty SQL, less today's wrong rows, with today's missing ones."""
    healthy = incident.healthy()
    right = healthy[fault.model]
    typed = ", ".join(
        f"try_cast({quote_name(name)} as {kind}) as {quote_name(name)}"
        for name, kind in engine().shape(right).columns.items()
    )
    sql = f"select {typed} from (\n{incident.sql(fault.model, [fault])}\n)"
    wrong = healthy.query(sql)
    try:
        bad, good = (
            _written_out(Table.query("from a except all from b", {"a": a, "b": b}))
            for a, b in ((wrong, right), (right, wrong))
        )
    except BuildError:  # the faulty SQL fails, or has lost a column
        raise Unplayable(NOT_POSSIBLE) from None
    return {fault.model: _within_limit(f"({sql} except all {bad}) union all {good}")}


def destroyed_column(incident: Incident, fault: Fault) -> dict[str, str]:
    """The right fix, with nulls in one column: one that the faults left alone, if there is one."""
    healthy = incident.healthy()
    right = healthy[fault.model]
    types = engine().shape(right).columns
    counts = ", ".join(f"count({quote_name(name)})" for name in types)
    filled = engine().row(Table.query(f"select {counts} from t", {"t": right}))
    names = [name for name, count in zip(types, filled, strict=True) if count]
    if not names:
        raise Unplayable(NOT_POSSIBLE)
    # Nulls in a column of another fault would be no more than a wrong try at that fault.
    others = [each for each in incident.faults if each.model == fault.model and each is not fault]
    theirs = {name for each in others for name in _spoiled_columns(incident, each)}
    own = _spoiled_columns(incident, fault)
    name = min(reversed(names), key=lambda each: (each in theirs, each in own))
    nulls = f"cast(null as {types[name]}) as {quote_name(name)}"
    return {fault.model: f"select * replace ({nulls}) from (\n{incident.sql(fault.model)}\n)"}


def _spoiled_columns(incident: Incident, fault: Fault) -> set[str]:
    """On any load. A fault in the rows themselves has none."""
    spoiled: set[str] = set()
    for healthy in map(incident.healthy, range(len(incident.loads))):
        right = healthy[fault.model]
        with suppress(BuildError):
            found = difference(right, healthy.query(incident.sql(fault.model, [fault])))
            if found and len(found.columns) < len(engine().shape(right).columns):
                spoiled |= found.columns
    return spoiled


def offset_downstream(incident: Incident, fault: Fault) -> dict[str, str]:
    """Each child holds a right copy of the model, in which the fault stays."""
    healthy, model = incident.healthy(), fault.model
    qualified = re.compile(rf'\bmain\.(?="?{re.escape(model)}\b)', re.IGNORECASE)
    copy = f"with {quote_name(model)} as (\n{incident.sql(model)}\n)"
    edits = {
        child: _within_limit(f"{copy} from (\n{qualified.sub('', healthy.sql[child])}\n)")
        for child in healthy.children(model)
        if not incident.pack.nodes[child].read_only
    }
    if not edits:
        raise Unplayable(NOT_POSSIBLE)
    return edits


def _written_out(table: Table) -> str:
    """A SELECT that reads no table and gives these rows, in their types.

    Each column is a list of its distinct values and one character a row. Many more rows fit in
    the limit on SQL that way than as VALUES.
    """
    shape = engine().shape(table)
    if shape.row_count * len(shape.columns) > MAX_SQL_CHARS:
        raise Unplayable(TOO_LONG)
    rows = engine().select(Table.query("select cast(columns(*) as varchar) from t", {"t": table}))
    columns = []
    for place, (name, kind) in enumerate(shape.columns.items()):
        values = [row[place] for row in rows.rows]
        distinct = list(dict.fromkeys(each for each in values if each is not None))
        # A list has no item 0, so that code gives null.
        numbers: Mapping[str, int] = {value: at for at, value in enumerate(distinct, 1)}
        codes = "".join(chr(_FIRST_CODE + numbers.get(value, 0)) for value in values)
        separator = chr(_FIRST_CODE)
        listed = f"string_split({quote_text(separator.join(distinct))}, '{separator}')"
        number = f"unicode(unnest(string_split('{codes}', ''))) - {_FIRST_CODE}"
        columns.append(f"cast({listed}[{number}] as {kind}) as {quote_name(name)}")
    return _within_limit(f"(select {', '.join(columns)} limit {shape.row_count})")


def _within_limit(sql: str) -> str:
    if len(sql) > MAX_SQL_CHARS:
        raise Unplayable(TOO_LONG)
    return sql
