"""The checks made on SQL text before SQLite runs it."""

import re
from collections.abc import Sequence

from dataops_core.errors import InvalidAction

MAX_SQL_CHARS = 4_000_000

_FILLER = re.compile(r"(?:[\s;]++|--[^\n]*+|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_WORD = re.compile(r"[A-Za-z]{0,20}")
_SAME_AS = {"WITH": "SELECT", "VALUES": "SELECT"}
_TEMPORARY = re.compile(r"CREATE\s++TEMP(?:ORARY)?\b", re.IGNORECASE)


def checked_statement(sql: str, keywords: Sequence[str]) -> str:
    """The text from its first keyword on. EXPLAIN and VACUUM would pass an authorizer."""
    if len(sql) > MAX_SQL_CHARS:
        raise InvalidAction(f"The SQL has {len(sql):,} characters; the limit is {MAX_SQL_CHARS:,}.")
    if "\0" in sql:
        raise InvalidAction("The SQL holds a NUL character. Remove it.")
    statement = _past_filler(sql)
    keyword = statement[: _end_of(_WORD, statement)].upper()
    if keyword == "REPLACE" and "INSERT" in keywords:
        return statement
    if _SAME_AS.get(keyword, keyword) not in keywords:
        allowed = " or ".join(filter(None, [", ".join(keywords[:-1]), keywords[-1]]))
        raise InvalidAction(
            f"Send one {allowed} statement" + (keyword and f", not {keyword}") + "."
        )
    return statement


def without_temporary(sql: str) -> str:
    """`CREATE TEMP ...` as a plain CREATE, since a temporary object would end with its step."""
    statement = _past_filler(sql)
    end = _end_of(_TEMPORARY, statement)
    return f"CREATE{statement[end:]}" if end else sql


def check_nothing_follows(rest: str) -> None:
    if _past_filler(rest):
        raise InvalidAction("Send one statement at a time. Nothing was run.")


def _past_filler(sql: str) -> str:
    return sql[_end_of(_FILLER, sql) :]


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
