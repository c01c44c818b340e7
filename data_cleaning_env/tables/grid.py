"""Finds the table in the lines of a CSV file or a worksheet: its header, records and edges."""

import re
from collections.abc import Iterable
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from data_cleaning_env.tables.limits import MOST_ROWS, check_shape
from data_cleaning_env.tables.sheet import Sheet
from dataops_core.errors import UsageError, shown

SAMPLE_LINES = 200
_MOST_TITLE_LINES = 30
# A number or a date, but not a year, which may well name a column.
_FIGURE = re.compile(r"(?!(19|20)[0-9]{2}$)[-+]?[0-9][0-9 .,:/-]*")


class Line(NamedTuple):
    # As an editor or a spreadsheet counts it.
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell.strip()]

    @property
    def is_empty(self) -> bool:
        return not "".join(self.cells).strip()

    @property
    def has_figures(self) -> bool:
        return any(_FIGURE.fullmatch(cell.strip()) for cell in self.cells)


def find_table(lines: Iterable[Line]) -> Sheet:
    lines = iter(lines)
    top: list[Line] = []
    while len(top) < SAMPLE_LINES and (line := next(lines, None)):
        if not line.is_empty or (top and len(line.cells) == 1):
            top.append(line)
    if not top:
        raise UsageError("it is empty.")
    header = _header([line for line in top if not line.is_empty])
    below = chain(islice(top, top.index(header) + 1, None), lines)
    return _without_empty_edges(header.cells, _records(header, below))


def _header(top: list[Line]) -> Line:
    """The first line that is not a title."""
    body = top[min(len(top) // 2, _MOST_TITLE_LINES) :]
    used = sorted({at for line in body for at in line.filled})
    length = mode(len(line.cells) for line in reversed(body))
    titles = 0
    while titles < len(top) - 1 and _is_title(top[titles], used, length):
        titles += 1
    if titles == 0 or not top[titles].has_figures:
        return top[titles]
    # That is a record, so the line above was the header, with most of its names blank.
    above = top[titles - 1]
    if len(above.cells) >= length and not above.has_figures:
        return above
    raise UsageError(
        f"it is not clear which line is the header: line {above.number} has too few names, and "
        f"line {top[titles].number} holds figures. Put a name for each column on the first line, "
        "and quote any value that holds the separator."
    )


def _is_title(line: Line, used: list[int], length: int) -> bool:
    filled = line.filled
    if len(used) == 1:
        return len(line.cells) != length
    if len(filled) >= len(used):
        return False
    if len(filled) == 1 and len(used) > 2:
        return True
    stops_early = filled[-1] <= used[len(used) // 2 - 1]
    is_short = len(line.cells) <= used[-1]
    return stops_early or is_short or line.has_figures


def _records(header: Line, lines: Iterable[Line]) -> list[list[str]]:
    width = len(header.cells)
    rows: list[list[str]] = []
    short_lines: list[Line] = []
    for line in lines:
        cells = line.cells
        # With one column, a quoted blank is a value, and so is the column's own name.
        if not cells or (width > 1 and (line.is_empty or cells == header.cells)):
            continue
        if len(cells) < width:
            short_lines.append(Line(line.number, cells[:]))
            cells += [""] * (width - len(cells))
        elif len(cells) > width:
            if "".join(cells[width:]).strip():
                raise UsageError(
                    f"line {line.number} has {line.filled[-1] + 1} values, but the header on line "
                    f"{header.number} has {width}. Quote any value that holds the separator."
                )
            del cells[width:]
        rows.append(cells)
        if len(rows) % 1000 == 1 or len(rows) > MOST_ROWS:
            check_shape(len(rows), header.filled[-1] + 1)
    _check_last_line(short_lines, rows)
    return rows


def _check_last_line(short_lines: list[Line], rows: list[list[str]]) -> None:
    """Some programs leave off trailing blanks, but then not on the last line alone."""
    if len(short_lines) == 1 and len(rows) > 1:
        number, cells = short_lines[0]
        if cells == rows[-1][: len(cells)] and all(row[-1] for row in rows[:-1]):
            raise UsageError(
                f"its last line, {number}, has {len(cells)} of {len(rows[-1])} values, starting "
                f"{shown(cells[0])}. Remove it if it is a footer, or complete it if it was cut off."
            )


def _without_empty_edges(header: list[str], rows: list[list[str]]) -> Sheet:
    """Spreadsheets save the unused columns around a table too."""
    used = [at for at, name in enumerate(header) if name.strip() or any(row[at] for row in rows)]
    kept = slice(used[0], used[-1] + 1)
    if len(header[kept]) < len(header):
        header, rows = header[kept], [row[kept] for row in rows]
    return Sheet(tuple(header), rows)
