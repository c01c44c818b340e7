"""A query's rows: cut to a limit, as JSON, and as text."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

Row = tuple[Any, ...]

_NUMBER_CHARS = 8
_SEPARATOR = " | "
# Most text that needs no quotes, and is quick to tell: ASCII words, one space apart.
_PLAIN_WORDS = re.compile(r'(?!"|NULL)[!-{}~]++(?: [!-{}~]++)*+')
_quoted = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, slots=True)
class RowLimit:
    """Where a result is cut.

    Args:
        rows: The most rows.
        chars: The most characters, in all values together.
    """

    rows: int = 10_000
    chars: int = 2_000_000


@dataclass(slots=True)
class Rows:
    """A query's result.

    Args:
        columns: The names, in order.
        rows: A tuple of values for each.
        cut: Whether a limit left anything out.
    """

    columns: list[str]
    rows: list[Row]
    cut: bool

    @classmethod
    def take(cls, columns: Iterable[str], rows: Iterable[Row], limit: RowLimit) -> "Rows":
        """The first rows that fit. Only a first row that is too long alone has its values cut.

        Args:
            columns: The names, in order.
            rows: Read only as far as is needed.
            limit: The most rows and characters that a result may have.
        """
        taken = cls(list(columns), [], cut=False)
        room = limit.chars
        for row in rows:
            for value in row:
                room -= len(value) + 1 if isinstance(value, (str, bytes)) else _NUMBER_CHARS
            if room < 0 or len(taken.rows) == limit.rows:
                if room < 0 and not taken.rows:
                    taken.rows.append(_shortened(row, limit.chars // len(row)))
                taken.cut = True
                break
            taken.rows.append(row)
        return taken

    def as_json(self) -> dict[str, Any]:
        """In the shape of `QueryResult`."""
        rows = [[each if type(each) is str else _plain(each) for each in row] for row in self.rows]
        return {"columns": list(self.columns), "rows": rows, "cut": self.cut}


def _shortened(row: Row, most: int) -> Row:
    return tuple(value[:most] if isinstance(value, (str, bytes)) else value for value in row)


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    if isinstance(value, float) and math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return value


def render_rows(
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    cut: bool = False,
    max_chars: int = 6000,
    max_cell: int = 200,
    long_lines: bool = False,
) -> str:
    """A header and one line a row, then a note of anything left out.

    Args:
        columns: The header.
        rows: The values of each line.
        cut: Whether there were more rows than these.
        max_chars: About the most characters in all.
        max_cell: The most characters of one value.
        long_lines: Whether one row may take all the room, and not only half.
    """
    lines = [_line(columns, max_cell, max_chars // 2)]
    room = max_chars - len(lines[0])
    max_line = (room if long_lines else max_chars // 2) - 1
    for row in rows:
        line = _line(row, max_cell, max_line)
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    shown = len(lines) - 1
    if cut:
        lines.append(f"(Cut: showing the first {shown:,} rows of a longer result.)")
    elif shown < len(rows):
        lines.append(f"(Cut: showing the first {shown:,} of {len(rows):,} rows.)")
    elif not rows:
        lines.append("(No rows.)")
    return "\n".join(lines)


def rows_shown(rendered: str) -> int:
    """How many rows `render_rows` had room for.

    Args:
        rendered: What `render_rows` gave.
    """
    last_line = rendered.rpartition("\n")[2]
    return rendered.count("\n") - last_line.startswith(("(Cut: ", "(No rows.)"))


def _line(values: Sequence[object], max_cell: int, max_chars: int) -> str:
    is_plain = _PLAIN_WORDS.fullmatch
    cells = [
        each
        if type(each) is str and len(each) <= max_cell and is_plain(each)
        else _cell(each, max_cell)
        for each in values
    ]
    line = _SEPARATOR.join(cells)
    mark = "…(cut)"
    return line if len(line) <= max_chars else line[: max_chars - len(mark)] + mark


def _cell(value: object, most: int) -> str:
    """Bare where that is unmistakable, and otherwise as a JSON string that shows every space."""
    if value is None:
        return "NULL"
    whole = str(_plain(value))
    if type(value) in (int, float) and len(whole) <= most:
        return whole
    text = whole[:most]
    spaced = text != text.strip() or "  " in text
    if spaced or text in ("", "NULL") or text[0] == '"' or "|" in text or not text.isprintable():
        text = _quoted(text)
        if not text.isprintable():
            text = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return text if len(whole) <= most else f"{text}…(cut from {len(whole):,} characters)"
