"""Compiled SQL as a pack keeps it: bare table names, a stopped clock, and few blank lines."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache

import duckdb

from dataops_core.engines.duckdb import folded
from dataops_core.engines.duckdb.policy import CLOCK_WORDS
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.pack.contents import spliced

EPHEMERAL_PREFIX = "__dbt__cte__"

# Gives the node that a dotted name stands for, if there is one.
Resolver = Callable[[tuple[str, ...]], str | None]

_CLOCK_CALLS = {
    "now": "timestamptz",
    "get_current_timestamp": "timestamptz",
    "transaction_timestamp": "timestamptz",
    "current_localtimestamp": "timestamp",
    "today": "date",
}
_CLOCK_TYPES = {
    "current_date": "date",
    "current_timestamp": "timestamptz",
    "localtimestamp": "timestamp",
}


def without_injected_ctes(node: Json) -> str:
    """dbt pastes ephemeral parents into a model. Here they are models like any other."""
    sql: str = node["compiled_code"]
    injected = ", ".join(cte["sql"] for cte in node.get("extra_ctes", ()) if cte["sql"])
    if not injected:
        return sql
    before, found, after = sql.partition(injected)
    if not found:
        return sql
    if after.startswith(","):
        return f"{before.rstrip()} {after[1:].lstrip()}"
    return re.sub(r"with\s*$", "", before) + after


def with_bare_names(sql: str, resolve: Resolver) -> str:
    code = Code(sql)
    opening = {end: start for start, end in code.closing.items()}
    ctes = {
        _unquoted(code, opening.get(at - 1, at) - 1)  # it may list its columns
        for at in code.find("as")
        if code.word(at + 1) in ("(", "materialized", "not")
    }
    names = list(_dotted_names(code))
    qualifiers = {
        _unquoted(code, run.start)
        for run in names
        if len(run) == 3 and not code.words[run.start].startswith(EPHEMERAL_PREFIX)
    }
    splices = []
    for run in names:
        parts = tuple(_unquoted(code, at) for at in run[::2])
        is_table = code.word(run.start - 1) in ("from", "join") and code.word(run.stop) != "("
        if len(parts) >= 3:
            run, parts = run[:5], parts[:3]
        elif parts[0].startswith(EPHEMERAL_PREFIX) and parts[0] not in ctes:
            run, parts = run[:1], parts[:1]
        elif not is_table or parts[0] in ctes:
            continue
        if name := resolve(parts):
            bare = quote_name(name) if name in _keywords() else name
            text = f"main.{bare}" if name in ctes else bare
            # The node's name may not be its table's, by which the SQL still qualifies columns.
            if parts[-1] in qualifiers - ctes - {name} and _is_unaliased_table(code, run):
                text += f" {code.keyword('as')} {code.text(run[-1])}"
            splices.append(code.replace(run, text))
    return spliced(sql, splices)


def _is_unaliased_table(code: Code, run: range) -> bool:
    before, after = code.word(run.start - 1), code.word(run.stop)
    is_alias = after.startswith('"') or (code.is_name(run.stop) and after not in _keywords())
    return before in ("from", "join", ",") and not is_alias and after not in ("as", ".")


def with_stopped_clock(sql: str, now: datetime) -> str:
    code = Code(sql)
    splices = []
    for at in code.find(*_CLOCK_CALLS, *CLOCK_WORDS):
        is_call = code.words[at + 1 : at + 3] == ["(", ")"]
        kind = _CLOCK_TYPES.get(code.words[at]) or (is_call and _CLOCK_CALLS.get(code.words[at]))
        if kind and code.word(at - 1) not in (".", "as"):
            value = f"{now:%Y-%m-%d}" if kind == "date" else f"{now:%Y-%m-%d %H:%M:%S}"
            run = range(at, at + (3 if is_call else 1))
            splices.append(code.replace(run, f"{code.keyword(kind)} '{value}'"))
    return spliced(sql, splices)


def tidied(sql: str) -> str:
    """Jinja leaves more blank lines than code. Strings are left as they are."""
    code = Code(sql)
    ends = [0, *(token.end + 1 for token in code.tokens)]
    starts = [*(token.start for token in code.tokens), len(sql)]
    pieces = []
    for at, (end, start) in enumerate(zip(ends, starts, strict=True)):
        gap = re.sub(r"[ \t\r]+\n", "\n", sql[end:start])
        # One blank line is the author's. More are a macro's.
        pieces += [re.sub(r"\n{3,}", "\n", gap), code.text(at) if at < len(code.tokens) else ""]
    return "".join(pieces).strip().removesuffix(";")


def _dotted_names(code: Code) -> Iterator[range]:
    at = 0
    while at < len(code.words):
        end = at + 1
        if code.is_name(at) or code.words[at].startswith('"'):
            while code.word(end) == ".":
                end += 2
            yield range(at, min(end, len(code.words)))
        at = end


def _unquoted(code: Code, at: int) -> str:
    return folded(code.tokens[at].text)


@cache
def _keywords() -> frozenset[str]:
    with duckdb.connect() as connection:
        query = "select keyword_name from duckdb_keywords() where keyword_category != 'unreserved'"
        return frozenset(row[0] for row in connection.execute(query).fetchall())
