"""Finds a text inside JSON values, however it is spelt there."""

import binascii
import copy
import html
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

# Operators count, since `>` for `>=` can be a whole fault. Quotes and separators do not.
_TOKEN = re.compile(r"\w+(?:\.\d+)?|[<>=!+*/%|()-]")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt])")
# What a comment, a quotation, a diff or a listing puts before each line.
_LINE_PREFIX = re.compile(r"^ *(?:--|//|[>+-]|\d+ *[:|.]?) ", re.MULTILINE)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{24,}={0,2}")


def leaves(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    """Each scalar of a JSON value, as text, after its path."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from leaves(each, f"{path}/{key}")
    elif isinstance(value, list | tuple):
        for number, each in enumerate(value):
            yield from leaves(each, f"{path}/{number}")
    elif value is not None:
        yield path, str(value)


def tokens(text: str) -> list[str]:
    """Its words and operators, without case, spacing or quotes."""
    return _TOKEN.findall(text.casefold())


class SearchableText:
    """Some texts, as written and with each common encoding undone."""

    def __init__(self, texts: Iterable[str]) -> None:
        spellings = [tokens(each) for each in _spellings("\n".join(texts))]
        self._tokens = {token for each in spellings for token in each}
        self._lines = [_joined(each) for each in spellings]

    def __contains__(self, text: str) -> bool:
        return self.shows(text)

    def without(self, ignored: Collection[str]) -> "SearchableText":
        """A copy that lacks these tokens."""
        other = copy.copy(self)
        other._lines = [
            _joined([token for token in line.split() if token not in ignored])
            for line in self._lines
        ]
        return other

    def shows(self, text: str, outside: Iterable[str] = ()) -> bool:
        """Whether the text's tokens stand in a row, other than as part of an `outside` text."""
        wanted = tokens(text)
        if not wanted or not self._tokens.issuperset(wanted):
            return False
        lines = self._lines
        for each in outside:
            lines = [line.replace(" ".join(tokens(each)), "\n") for line in lines]
        return any(_joined(wanted) in line for line in lines)


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _spellings(text: str) -> set[str]:
    unescaped = _ESCAPE.sub(_character, html.unescape(text))
    decoded = "\n".join(_from_base64(text))
    return {
        text,
        unescaped,
        unquote(unescaped),
        _LINE_PREFIX.sub("", unescaped),
        _ESCAPE.sub(_character, decoded),
    }


def _character(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else "\n"


def _from_base64(text: str) -> Iterator[str]:
    for run in _BASE64.findall(text):
        with suppress(binascii.Error, UnicodeDecodeError):
            yield binascii.a2b_base64(f"{run}==").decode()
