"""A model's SQL as tokens that know their places, so that an edit keeps the author's own text."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

import sqlglot
from sqlglot import TokenType

from pipeline_debug_env.tasks.dbt.pack.contents import Splice

_BRACKETS = {"(": ")", "[": "]", "{": "}", "case": "end"}
_JOINS = frozenset({"join", "left", "right", "inner", "full", "cross", "asof", "semi", "anti"})
_CLAUSES = _JOINS | {
    *("select", "from", "where", "group by", "having", "qualify", "window", "order by", "limit"),
    *("union", "except", "intersect", "partition by", "rows", "range", "on", "using"),
}
_NAME = re.compile(r"[a-z_][a-z0-9_]*")


class Code:
    """A `range` is a run of tokens. `columns` has the type of each column that the model reads."""

    def __init__(self, sql: str, columns: Mapping[str, str] | None = None) -> None:
        self.sql = sql
        # Only those that need no quotes.
        self._spellings = {x.lower(): x for x in columns or () if _NAME.fullmatch(x.lower())}
        self.columns = {name: (columns or {})[x] for name, x in self._spellings.items()}
        self.tokens = sqlglot.tokenize(sql, "duckdb")
        # Quotes are kept, so that no string or quoted name is taken for a keyword.
        self.words = [" ".join(self.text(at).lower().split()) for at in range(len(self.tokens))]
        self.closing: dict[int, int] = {}
        opened: list[int] = []
        for at, word in enumerate(self.words):
            if word in ("case", "end") and self.word(at - 1) in (".", "as"):
                continue  # a column's name
            if word in _BRACKETS:
                opened.append(at)
            elif opened and word == _BRACKETS[self.words[opened[-1]]]:
                self.closing[opened.pop()] = at

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def text(self, run: int | range) -> str:
        return self.sql[slice(*self._span(run))]

    def find(self, *words: str) -> Iterator[int]:
        return (at for at, word in enumerate(self.words) if word in words)

    def is_string(self, at: int) -> bool:
        return at < len(self.tokens) and self.tokens[at].token_type is TokenType.STRING

    def is_number(self, at: int) -> bool:
        return at < len(self.tokens) and self.tokens[at].token_type is TokenType.NUMBER

    def is_name(self, at: int) -> bool:
        return bool(_NAME.fullmatch(self.word(at)))

    def is_column(self, at: int) -> bool:
        used = self.word(at - 1) != "as" and self.word(at + 1) not in (".", "(")
        return used and self.word(at) in self.columns

    def top_level(self, run: range) -> Iterator[int]:
        """The run's tokens, less what stands inside brackets and CASE."""
        at = run.start
        while at < run.stop:
            yield at
            at = self.closing.get(at, at) + 1

    def inside(self, opening: int) -> range:
        return range(opening + 1, self.closing.get(opening, opening))

    def clauses(self, *keywords: str) -> Iterator[range]:
        """What follows each such keyword, up to the next clause."""
        for start in self.find(*keywords):
            if self.word(start - 1) == "distinct":
                continue
            end = len(self.words)
            for at in self.top_level(range(start + 1, end)):
                word = self.words[at]
                is_call = word in ("left", "right", "range") and self.word(at + 1) == "("
                if word in (")", "]") or (
                    word in _CLAUSES and not is_call and self.word(at - 1) not in (".", "distinct")
                ):
                    end = at
                    break
            if end > start + 1:
                yield range(start + 1, end)

    def split(self, run: range, separator: str) -> list[range]:
        parts, start, in_between = [], run.start, False
        for at in self.top_level(run):
            if self.words[at] == separator and not (separator == "and" and in_between):
                parts.append(range(start, at))
                start = at + 1
            elif self.words[at] in ("between", "and"):
                in_between = self.words[at] == "between"
        return [part for part in (*parts, range(start, run.stop)) if part]

    def calls(self, *functions: str) -> Iterator[tuple[int, list[range]]]:
        """Each call's name and arguments."""
        for at in self.find(*functions):
            if self.word(at + 1) == "(" and (arguments := self.split(self.inside(at + 1), ",")):
                yield at, arguments

    def keyword(self, word: str) -> str:
        """In the author's letter case."""
        return word.upper() if self._shouts else word

    def reword(self, run: int | range, words: str) -> Splice:
        """Other words in their place, in their letter case."""
        return self.replace(run, words.upper() if self.text(run).isupper() else words)

    def put_column(self, at: int, name: str) -> Splice:
        """Spelt as the author spells it, or else as its table does."""
        elsewhere = next(self.find(name), None)
        return self.reword(at, self._spellings[name] if elsewhere is None else self.text(elsewhere))

    def replace(self, run: int | range, text: str) -> Splice:
        return Splice(*self._span(run), text)

    def insert_after(self, at: int, text: str) -> Splice:
        end = self._span(at)[1]
        return Splice(end, end, text)

    def remove(self, run: int | range) -> Splice:
        """With the space and comments before it, so that no gap is left."""
        first, last = (run, run) if isinstance(run, int) else (run.start, run.stop - 1)
        if self.word(first - 1) == "(" and self.word(last + 1) not in ("", ")"):
            return self.remove_up_to_next(run)
        return Splice(self._span(first - 1)[1], self._span(run)[1], "")

    def remove_up_to_next(self, run: int | range) -> Splice:
        """With the space and comments after it."""
        following = run + 1 if isinstance(run, int) else run.stop
        return Splice(self._span(run)[0], self._span(following)[0], "")

    def remove_part(self, parts: list[range], index: int) -> Splice:
        """One of several, with its separator."""
        if index == 0:
            return Splice(self._span(parts[0])[0], self._span(parts[1])[0], "")
        return self.remove(range(parts[index - 1].stop, parts[index].stop))

    @cached_property
    def _shouts(self) -> bool:
        return all(self.text(at).isupper() for at in self.find("select", "from"))

    def _span(self, run: int | range) -> tuple[int, int]:
        first, last = (run, run) if isinstance(run, int) else (run.start, run.stop - 1)
        return self.tokens[first].start, self.tokens[last].end + 1
