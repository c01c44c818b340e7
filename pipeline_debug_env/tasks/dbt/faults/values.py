"""Faults that change what a model computes."""

from collections.abc import Iterator
from decimal import Decimal

from rapidfuzz import process

from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.pack.contents import Splice

Edits = Iterator[list[Splice]]

_AGGREGATES = {
    "sum": ("max", "avg"),
    "avg": ("sum", "max"),
    "min": ("max",),
    "max": ("min",),
    "least": ("greatest",),
    "greatest": ("least",),
    "bool_or": ("bool_and",),
    "bool_and": ("bool_or",),
    "lag": ("lead",),
    "lead": ("lag",),
}
_OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*"}
_PERIODS = {
    "hour": "day",
    "day": "week",
    "week": "month",
    "month": "quarter",
    "quarter": "year",
    "year": "month",
}
_FRACTIONS = ("numeric", "decimal", "float", "double", "real")
_BEFORE_A_SIGN = ("(", ",", "*", "/", "=", "<", ">", "then", "else", "select", "when")


def wrong_aggregate(code: Code) -> Edits:
    for at, _ in code.calls(*_AGGREGATES):
        yield from ([code.reword(at, name)] for name in _AGGREGATES[code.words[at]])


def null_default_dropped(code: Code) -> Edits:
    for at, arguments in code.calls("coalesce", "ifnull", "nullif"):
        kept = arguments[0]
        # Without brackets, an operator inside could bind to what stands around it.
        if not any(code.words[each] in _OPERATORS for each in code.top_level(kept)):
            yield [code.replace(range(at, code.closing[at + 1] + 1), code.text(kept))]


def coalesce_order(code: Code) -> Edits:
    for _, (first, *others) in code.calls("coalesce"):
        if others and any(map(code.is_column, others[0])):
            second = others[0]
            yield [code.replace(first, code.text(second)), code.replace(second, code.text(first))]


def wrong_operator(code: Code) -> Edits:
    for at in code.find(*_OPERATORS):
        before, after = code.word(at - 1), code.word(at + 1)
        if before not in (*_BEFORE_A_SIGN, ".", "distinct") and after not in (")", ",", "from"):
            yield [code.replace(at, _OPERATORS[code.words[at]])]


def sign_flipped(code: Code) -> Edits:
    for at in code.find("-"):
        if code.word(at - 1) not in _BEFORE_A_SIGN:
            continue
        if code.word(at - 1) == "*" and code.word(at + 1) == "1":
            yield [code.remove(range(at - 1, at + 2))]
        elif code.word(at + 1) == "1" and code.word(at + 2) == "*":
            yield [code.remove_up_to_next(range(at, at + 3))]
        else:
            yield [code.remove_up_to_next(at)]
    for at, _ in code.calls("abs"):
        yield [code.replace(range(at, code.closing[at + 1] + 1), code.text(code.inside(at + 1)))]


def wrong_constant(code: Code) -> Edits:
    """A factor is out by ten, or a threshold, an offset or a default by one."""
    for at in filter(code.is_number, range(len(code.words))):
        before, text = code.word(at - 1), code.words[at]
        if not text.replace(".", "", 1).isdecimal():
            continue
        if before in ("*", "/"):
            yield [code.replace(at, f"{Decimal(text) * 10:f}")]
        elif before in ("=", "<", ">", "<=", ">=", "+", "-", "interval", "then", "else"):
            yield [code.replace(at, f"{Decimal(text) + 1:f}")]


def wrong_literal(code: Code) -> Edits:
    """A status or a code becomes another that the model knows, or changes its letter case."""
    strings = [at for at in range(len(code.words)) if code.is_string(at)]
    known = list(dict.fromkeys(map(code.text, strings)))
    for at in strings:
        text = code.text(at)
        if code.word(at - 1) in ("=", "!=", "<>", "when", "then", "else"):
            others = [each for each in known if each != text]
            yield from (
                [code.replace(at, match[0])] for match in process.extract(text, others, limit=1)
            )
        if code.word(at - 1) in ("=", "!=", "<>", "when") and any(map(str.isalpha, text)):
            yield [code.replace(at, text.title() if text.islower() else text.lower())]


def case_branch_dropped(code: Code) -> Edits:
    for case in code.find("case"):
        body = code.inside(case)
        starts = [at for at in code.top_level(body) if code.words[at] in ("when", "else")]
        branches = list(map(range, starts, [*starts[1:], body.stop]))
        conditions = [branch for branch in branches if code.words[branch.start] == "when"]
        for branch in branches:
            if branch not in conditions or len(conditions) > 1:
                yield [code.remove(branch)]


def wrong_period(code: Code) -> Edits:
    for at, word in enumerate(code.words):
        period = word.strip("'")
        in_call = code.word(at - 1) == "(" and code.word(at - 2).startswith(("date", "extract"))
        if period in _PERIODS and (in_call or code.word(at - 2) == "interval"):
            yield [code.reword(at, word.replace(period, _PERIODS[period]))]


def precision_lost(code: Code) -> Edits:
    """Fractions become whole numbers, or times become dates."""
    for at in code.find(*_FRACTIONS, "timestamp"):
        if code.word(at - 1) in ("as", "::"):
            end = code.closing.get(at + 1, at) if code.word(at + 1) == "(" else at
            coarse = "date" if code.words[at] == "timestamp" else "integer"
            yield [code.reword(range(at, end + 1), coarse)]
    for _, arguments in code.calls("round"):
        yield from ([code.remove_part(arguments, 1)] for _ in arguments[1:2])
