"""Faults that change which rows a model has: its joins, filters, groups and unions."""

from collections.abc import Iterator

from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.faults.columns import similar_columns
from pipeline_debug_env.tasks.dbt.pack.contents import Splice

Edits = Iterator[list[Splice]]

_NOT_INNER = ("left", "right", "full", "outer", "cross", "semi", "anti", "positional")
_BOUNDARIES = {">": ">=", ">=": ">", "<": "<=", "<=": "<"}
_OPPOSITES = {"!=": "=", "<>": "=", ">": "<", "<": ">", ">=": "<=", "<=": ">="}


def outer_join_as_inner(code: Code) -> Edits:
    inner = "inner join" if "inner" in code.words else "join"
    for at in code.find("join"):
        start = at - 1 - (code.word(at - 1) == "outer")
        if code.word(start) in ("left", "full"):
            yield [code.reword(range(start, at + 1), inner)]


def inner_join_as_outer(code: Code) -> Edits:
    for at in code.find("join"):
        if code.word(at - 1) == "inner":
            yield [code.reword(at - 1, "left")]
        elif code.word(at - 1) not in _NOT_INNER:
            yield [code.reword(at, "left join")]


def join_condition_dropped(code: Code) -> Edits:
    for clause in code.clauses("on"):
        yield from _each_dropped(code, code.split(clause, "and"))


def wrong_join_key(code: Code) -> Edits:
    for clause in code.clauses("on"):
        for at in filter(code.is_column, clause):
            yield from ([code.put_column(at, name)] for name in similar_columns(code, at))


def filter_dropped(code: Code) -> Edits:
    for clause in code.clauses("where", "having", "qualify"):
        conditions = code.split(clause, "and")
        if len(conditions) == 1:
            yield [code.remove(range(clause.start - 1, clause.stop))]
        yield from _each_dropped(code, conditions)


def condition_negated(code: Code) -> Edits:
    unequal = "<>" if "<>" in code.words else "!="
    for at, word in enumerate(code.words):
        if word == "not":
            yield [code.remove(at)]
        elif word == "is" and code.word(at + 1) != "not":
            yield [code.insert_after(at, code.keyword(" not"))]
        elif word in ("in", "like", "ilike") and code.word(at - 1) != "not":
            yield [code.reword(at, f"not {word}")]
        elif word == "=" and (code.is_string(at + 1) or code.is_number(at + 1)):
            yield [code.replace(at, unequal)]
        elif word in _OPPOSITES:
            yield [code.replace(at, _OPPOSITES[word])]


def boundary_off_by_one(code: Code) -> Edits:
    for at in code.find(*_BOUNDARIES):
        yield [code.replace(at, _BOUNDARIES[code.words[at]])]


def and_for_or(code: Code) -> Edits:
    """Or the reverse, in a filter or a CASE."""
    kept = {at for clause in code.clauses("on") for at in clause}
    for between in code.find("between"):
        following = code.top_level(range(between, len(code.words)))
        kept.add(next((at for at in following if code.words[at] == "and"), between))
    for at in code.find("and", "or"):
        if at not in kept:
            yield [code.reword(at, "or" if code.words[at] == "and" else "and")]


def value_left_out(code: Code) -> Edits:
    for _, values in code.calls("in"):
        if all(len(value) == 1 for value in values):
            yield from _each_dropped(code, values)


def duplicates_mishandled(code: Code) -> Edits:
    """DISTINCT comes or goes, in a SELECT, an aggregate or a UNION."""
    for at in code.find("distinct"):
        if code.word(at - 1) in ("select", "(") and code.word(at + 1) != "on":
            yield [code.remove_up_to_next(at)]
    for at, arguments in code.calls("count", "sum"):
        if code.word(at + 2) not in ("distinct", "*") and len(arguments) == 1:
            yield [code.insert_after(at + 1, code.keyword("distinct "))]
    for at in code.find("union"):
        is_all = code.word(at + 1) == "all"
        yield [code.remove(at + 1) if is_all else code.insert_after(at, code.keyword(" all"))]


def wrong_grain(code: Code) -> Edits:
    """A GROUP BY gains a column that is not selected."""
    for clause in code.clauses("group by"):
        for name in dict.fromkeys(map(code.text, filter(code.is_column, range(clause.start)))):
            yield [code.insert_after(clause.stop - 1, f", {name}")]


def group_column_dropped(code: Code) -> Edits:
    for clause in code.clauses("group by"):
        yield from _each_dropped(code, code.split(clause, ","))


def window_order_reversed(code: Code) -> Edits:
    for clause in code.clauses("order by"):
        first = code.split(clause, ",")[0]
        last = first.stop - (3 if code.word(first.stop - 2) == "nulls" else 1)
        if code.word(last) == "asc":
            yield [code.reword(last, "desc")]
        elif code.word(last) == "desc":
            yield [code.remove(last)]
        else:
            yield [code.insert_after(last, code.keyword(" desc"))]


def partition_column_dropped(code: Code) -> Edits:
    for clause in code.clauses("partition by"):
        yield from _each_dropped(code, code.split(clause, ","))


def _each_dropped(code: Code, parts: list[range]) -> Edits:
    if len(parts) > 1:
        yield from ([code.remove_part(parts, index)] for index in range(len(parts)))
