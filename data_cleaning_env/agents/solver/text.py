"""What can be seen of one value alone: stray characters, and placeholders for nothing."""

import html
import re

from dataops_core.engines.sqlite.text import mend_encoding, squeeze_spaces

_ENTITY = re.compile(r"&(?:[A-Za-z]+[0-9]*|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")
_WRAPPED = re.compile(r"""=?"([^"]*)"|'([^']*)'""")
_ESCAPED_APOSTROPHE = re.compile(r"(?<=[^\W\d])(?:''|\\')(?=[^\W\d])")
# No one means these as a value.
_NEVER_VALUES = frozenset(["n/a", "#n/a", "n.a.", "null", "(null)", "<null>", "\\n", "?", "??"])
# Without case or punctuation. Each of these can also be a country, a town or an answer.
_DOUBTFUL_VALUES = frozenset(
    ["", "na", "nan", "nil", "none", "unknown", "missing", "tbd", "notavailable", "undefined"]
)


def folded(value: str) -> str:
    """Its letters and digits, without case."""
    return "".join(filter(str.isalnum, value.casefold()))


def decoded(value: str) -> str:
    """Without what files, web pages and databases do to text: wrong decoding and escapes."""
    if "&" in value:
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
    if "'" in value:
        value = _ESCAPED_APOSTROPHE.sub("'", value)
    return mend_encoding(value)


def unwrapped(value: str) -> str:
    """Without the quotes that keep a spreadsheet from reading text as a number."""
    if match := _WRAPPED.fullmatch(value):
        return match[1] or match[2] or ""
    return value


def tidy(value: str) -> str:
    value = squeeze_spaces(decoded(value))
    if value.startswith(('"', '="')) and value.endswith('"'):
        return value.removeprefix("=")[1:-1]
    return value[1:].removesuffix("'") if value.startswith("'") else value


def is_placeholder(value: str) -> bool:
    return value.strip().lower() in _NEVER_VALUES


def may_be_placeholder(value: str) -> bool:
    return is_placeholder(value) or folded(value) in _DOUBTFUL_VALUES
