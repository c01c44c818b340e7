"""Faults that put one column in the place of another, or lose its name."""

import re
from collections.abc import Iterator

from rapidfuzz import process

from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.pack.contents import Splice

Edits = Iterator[list[Splice]]

_SIMILAR = 2


def similar_columns(code: Code, at: int) -> list[str]:
    """The columns of the same type whose names are nearest: those that a person might confuse."""
    name = code.words[at]
    kind = code.columns[name]
    others = [each for each, other in code.columns.items() if other == kind and each != name]
    return [match[0] for match in process.extract(name, others, limit=_SIMILAR)]


def wrong_column(code: Code) -> Edits:
    for item in _named_items(code):
        # Macros write `a as a`, and nobody edits what they write.
        if len(item) > 3 or code.words[item[0]] != code.words[item[-1]]:
            for at in filter(code.is_column, item):
                yield from ([code.put_column(at, name)] for name in similar_columns(code, at))


def column_renamed(code: Code) -> Edits:
    """An alias loses a word or its plural, and the models that read it are not told."""
    for item in _named_items(code):
        alias = code.text(item[-1])
        words = alias.split("_")
        renamed = "_".join(words[1:]) if len(words) > 1 else re.sub(r"[sS]$", "", alias)
        if renamed != alias and renamed[:1].isalpha() and renamed.lower() not in code.words:
            yield [code.replace(item[-1], renamed)]


def _named_items(code: Code) -> Iterator[range]:
    for clause in code.clauses("select"):
        for item in code.split(clause, ","):
            if len(item) > 2 and code.words[item[-2]] == "as" and code.is_name(item[-1]):
                yield item
