"""The checks made on SQL text before SQLite runs it."""

import re

from dataops_core.errors import InvalidAction

MAX_SQL_CHARS = 4_000_000

_FILLER = re.compile(r"(?:[\s;]++|--[^\n]*+|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_WORD = re.compile(r"[A-Za-z]{0,20}")
_READING = ("SELECT", "WITH", "VALUES")
_WRITING = ("UPDATE", "DELETE")


def checked_statement(sql: str, may_write: bool) -> str:
    """The text from its first keyword on. EXPLAIN and VACUUM would pass an authorizer."""
    if len(sql) > MAX_SQL_CHARS:
        raise InvalidAction(f"The SQL has {len(sql):,} characters; the limit is {MAX_SQL_CHARS:,}.")
    if "\0" in sql:
        raise InvalidAction("The SQL holds a NUL character. Remove it.")
    statement = _past_filler(sql)
    keyword = statement[: _end_of(_WORD, statement)].upper()
    if keyword not in (_READING + _WRITING if may_write else _READING):
        allowed = "SELECT, UPDATE or DELETE" if may_write else "SELECT"
        raise InvalidAction(
            f"Send one {allowed} statement" + (keyword and f", not {keyword}") + "."
        )
    return statement


def check_nothing_follows(rest: str) -> None:
    if _past_filler(rest):
        raise InvalidAction("Send one statement at a time. Nothing was run.")


def _past_filler(sql: str) -> str:
    return sql[_end_of(_FILLER, sql) :]


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
