"""Reads the phrases of contracts as SQL, in which the input is `input` and other tables keep
their names."""

import re
from collections.abc import Sequence

INPUT = "input"

# Each phrase, and its SQL. {value} is the result so far, and {0}, {1} are the phrase's groups.
Phrasebook = Sequence[tuple[str, str]]

_LITERAL = r"-?[\d.]+|'[^']*'"
_OPERAND = rf"({_LITERAL}|`[\w.]+`(?: \(.+ if missing\))?)"
_LIST = r"(\(.+\))"

_CONDITIONS: Phrasebook = (
    ("is missing", "{value} IS NULL"),
    ("is not missing", "{value} IS NOT NULL"),
    (f"is {_OPERAND}", "{value} = {0}"),
    (f"is not {_OPERAND}", "{value} <> {0}"),
    (f"is one of {_LIST}", "{value} IN {0}"),
    (f"is none of {_LIST}", "{value} NOT IN {0}"),
    (f"is (?:at least|on or after) {_OPERAND}", "{value} >= {0}"),
    (f"is (?:at most|on or before) {_OPERAND}", "{value} <= {0}"),
    (f"is (?:above|after) {_OPERAND}", "{value} > {0}"),
    (f"is (?:below|before) {_OPERAND}", "{value} < {0}"),
    (rf"is at most (\d+) days after {_OPERAND}", "julianday({value}) - julianday({1}) <= {0}"),
    (
        r"is not among the known values of `(\w+)\.(\w+)`",
        "{value} NOT IN (SELECT {1} FROM {0} WHERE {1} IS NOT NULL)",
    ),
)
_WITHIN = rf"within each {_OPERAND} in order of (.+)"
_HEADS: Phrasebook = (
    (_OPERAND, "{0}"),
    (f"the sum of {_OPERAND}", "SUM({0})"),
    (f"the largest {_OPERAND}", "MAX({0})"),
    ("the number of rows", "COUNT(*)"),
    (f"the number of distinct {_OPERAND}", "COUNT(DISTINCT {0})"),
    (f"its position {_WITHIN}", "ROW_NUMBER() OVER (PARTITION BY {0} ORDER BY {1})"),
    (f"the running total of {_OPERAND} {_WITHIN}", "SUM({0}) OVER (PARTITION BY {1} ORDER BY {2})"),
)
_STEPS: Phrasebook = (
    (f"plus {_OPERAND}", "({value} + {0})"),
    (f"minus {_OPERAND}", "({value} - {0})"),
    (f"times {_OPERAND}", "({value} * {0})"),
    (f"divided by {_OPERAND}", "(1.0 * {value} / {0})"),
    (f"plus {_OPERAND} percent", "({value} * (1 + {0} / 100.0))"),
    (f"minus {_OPERAND} percent", "({value} * (1 - {0} / 100.0))"),
    (f"plus {_OPERAND} per unit of {_OPERAND}", "({value} + {0} * {1})"),
    (f"minus {_OPERAND} per unit of {_OPERAND}", "({value} - {0} * {1})"),
    (f"capped at {_OPERAND}", "MIN({value}, {0})"),
    ("read as a number", "CAST({value} AS REAL)"),
    (
        r"read as a number written like '1(.)234(.)56'",
        "CAST(REPLACE(REPLACE({value}, '{0}', ''), '{1}', '.') AS REAL)",
    ),
    (r"padded with zeros to (\d+) digits", "SUBSTR(printf('%0{0}d', 0) || {value}, -{0})"),
    ("in lower case", "LOWER({value})"),
    ("in upper case", "UPPER({value})"),
    ("read as Unix seconds", "datetime({value}, 'unixepoch')"),
    (r"moved (\d+) hours later", "datetime({value}, '+{0} hours')"),
    (r"moved (\d+) hours earlier", "datetime({value}, '-{0} hours')"),
    ("as a date", "date({value})"),
    ("as the Monday of its week", "date({value}, '-6 days', 'weekday 1')"),
)
_RULES: Phrasebook = (
    ("text", "typeof({value}) = 'text'"),
    ("integer", "typeof({value}) = 'integer'"),
    ("number", "typeof({value}) IN ('integer', 'real')"),
    ("required|optional", "1"),
    (r"(\d+) digits", "length({value}) = {0} AND {value} NOT GLOB '*[^0-9]*'"),
    (r"(\d+) characters", "length({value}) = {0}"),
    (f"one of {_LIST}", "{value} IN {0}"),
    (f"from ({_LITERAL}) to ({_LITERAL})", "{value} BETWEEN {0} AND {1}"),
    (r"written like '1(.)234(.)56'", "{value} GLOB '*[0-9]{1}[0-9][0-9]'"),
)


class UnknownWording(Exception):
    """A contract says something that the solver cannot read."""


def names(words: str) -> list[str]:
    return re.findall(r"`([\w.]+)`", words)


def condition(words: str) -> str:
    column, _, rest = words.partition(" ")
    return _translated(rest, _CONDITIONS, _operand(column))


def formula(words: str) -> str:
    head, *steps = _parts(words)
    value = _translated(head, _HEADS)
    for step in steps:
        change, _, where = step.partition(" where ")
        changed = _step(change, value)
        value = (
            f"CASE WHEN {condition(where)} THEN {changed} ELSE {value} END" if where else changed
        )
    return value


def rules_kept(column: str, words: str) -> str:
    """True for a value that keeps a source's rules for its column."""
    rules = _parts(words)
    kept = " AND ".join(_translated(rule, _RULES, column) for rule in rules)
    return f"IIF({column} IS NULL, {int('required' not in rules)}, {kept})"


def _step(words: str, value: str) -> str:
    if words.startswith("translated "):
        pairs = re.findall("('[^']*') to ('[^']*')", words)
        return f"CASE {value} {' '.join(f'WHEN {old} THEN {new}' for old, new in pairs)} END"
    return _translated(words, _STEPS, value)


def _translated(words: str, phrasebook: Phrasebook, value: str = "") -> str:
    for pattern, sql in phrasebook:
        if match := re.fullmatch(pattern, words):
            return sql.format(*map(_operand, match.groups()), value=value)
    raise UnknownWording(words)


def _operand(words: str) -> str:
    """Columns become SQL, and any other words stay as they are."""
    if match := re.fullmatch(r"(`[\w.]+`) \((.+) if missing\)", words):
        return f"COALESCE({_operand(match[1])}, {_operand(match[2])})"
    if not words.startswith("`"):
        return words
    return ", ".join(name if "." in name else f"{INPUT}.{name}" for name in names(words))


def _parts(words: str) -> list[str]:
    """Split at the commas that are outside quotes and brackets."""
    return [part.strip() for part in re.findall(r"(?:'[^']*'|\([^)]*\)|[^,])+", words)]
