"""Finds the table in the lines of a CSV file or a worksheet: its header, records and edges."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice, pairwise
from statistics import mode
from typing import NamedTuple

from data_cleaning_env.reading.limits import MOST_ROWS, check_shape
from data_cleaning_env.reading.sheet import NoRecords, Sheet
from dataops_core.errors import UsageError, listed, shown

SAMPLE_LINES = 200
_MAX_TITLE_LINES = 30
# A date or a time counts as one.
_NUMBER = re.compile(r"[-+]?[0-9][0-9 .,:/-]*")
# A year may well name a column.
_FIGURE = re.compile(rf"(?!(19|20)[0-9]{{2}}$){_NUMBER.pattern}")
_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_]*")
_UNIT = re.compile(r"[^0-9]{1,12}")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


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
    def is_prose(self) -> bool:
        """A sentence that was split at its commas."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])

    @property
    def has_figures(self) -> bool:
        return any(_FIGURE.fullmatch(cell.strip()) for cell in self.cells)

    @property
    def has_plain_names(self) -> bool:
        """As programs write them, and as no one writes a title."""
        return all(_PLAIN_NAME.fullmatch(self.cells[at]) for at in self.filled)

    def recurs_in(self, below: list["Line"]) -> bool:
        """A record shares values with other records, but a header does not."""
        return any(
            line.cells[at : at + 1] == [self.cells[at]]
            for line in below
            if line.cells != self.cells
            for at in self.filled
        )


def find_table(lines: Iterable[Line]) -> Sheet:
    lines = iter(lines)
    top: list[Line] = []
    filled: list[Line] = []
    while len(filled) < SAMPLE_LINES and (line := next(lines, None)):
        if not line.is_empty:
            filled.append(line)
        if not line.is_empty or (filled and len(top) < MOST_ROWS):
            top.append(line)
    if not filled:
        raise NoRecords("it is empty.")
    header = _header(filled)
    if len(header.cells) == 1:
        _check_lone_name(filled)
    below = chain(islice(top, top.index(header) + 1, None), lines)
    return _without_empty_edges(header.cells, *_records(header, below))


def _header(top: list[Line]) -> Line:
    """The first line that is not a title."""
    body = top[min(len(top) // 2, _MAX_TITLE_LINES) :]
    length = mode(len(line.cells) for line in reversed(body))
    counts = Counter(at for line in body for at in line.filled if at < length)
    used = sorted(at for at, count in counts.items() if 10 * count > len(body))
    titles = 0
    while titles < len(top) - 1 and (
        _is_title(top[titles], used, length) or _is_wide_title(top[titles:])
    ):
        titles += 1
    first, line = top[0], top[titles]
    is_record = line.has_figures or (titles == 1 and _is_record_under_names(top))
    if titles == 0 or (titles <= _MAX_TITLE_LINES and not is_record):
        return top[titles + 1] if _stands_over_names(top[titles:], len(used)) else line
    # That is a record, so the one line above was the header, with most of its names blank.
    if titles == 1 and len(first.cells) >= length and not first.has_figures:
        return first
    raise UsageError(
        f"it is not clear which line is the header: line {first.number} has too few names, and "
        f"line {line.number} looks like a record. Put a name for each column on the first line, "
        "and quote any value that holds the separator."
    )


def _stands_apart(lines: list[Line]) -> bool:
    """Whether an empty line follows the first, in a file that is not double-spaced."""
    steps = [below.number - above.number for above, below in pairwise(lines[:3])]
    return len(steps) == 2 and steps[0] > steps[1]


def _is_wide_title(lines: list[Line]) -> bool:
    """A title may hold enough separators to be as wide as the table."""
    if len(lines) < 3 or lines[1].has_figures or lines[1].is_prose:
        return False
    line = lines[0]
    if _stands_apart(lines):
        return line.is_prose or any(cell.endswith(":") for cell in line.cells[:-1])
    is_over_names = lines[1].has_plain_names and not line.cells[0].islower()
    return line.is_prose and (line.cells[0].startswith("# ") or is_over_names)


def _is_record_under_names(top: list[Line]) -> bool:
    """With no figures to go by: whether what looks like a title and a header is neither."""
    first, line, *below = top
    if _stands_apart(top) or 2 * sum(each.has_figures for each in below) > len(below):
        return False
    if len(first.cells) == 1 and all(each.has_plain_names for each in top):
        return True
    has_names_above = first.has_plain_names and (len(first.cells) > 1 or len(line.cells) == 2)
    return line.recurs_in(below) or (has_names_above and not line.has_plain_names)


def _check_lone_name(top: list[Line]) -> None:
    """With one column, a title has the very shape of the header."""
    header = top[0]
    name = header.cells[0].strip()
    has_gap_below = _stands_apart(top) or (" " in name and _stands_apart(top[1:]))
    is_over_name = " " in name and [line.has_plain_names for line in top[1:3]] == [True, False]
    if ": " in name or is_over_name or (has_gap_below and not header.has_plain_names):
        raise UsageError(
            f"it has one column, and {shown(name)} on line {header.number} may be its name or a "
            "title. Remove any title, or make the name one word in lower case."
        )


def _is_title(line: Line, used: list[int], length: int) -> bool:
    filled = line.filled
    if len(used) < 2:
        return len(line.cells) == 1 < length
    if len(filled) >= len(used):
        return line.is_prose and len(line.cells) > length
    if len(filled) == 1 and len(used) > 2:
        return True
    stops_early = filled[-1] <= used[len(used) // 2 - 1]
    is_short = len(line.cells) <= used[-1]
    if len(filled) <= 2:
        return stops_early or is_short or line.has_figures
    # With only one name too few, it is more likely a faulty header, which gets its own message.
    return stops_early or (is_short and len(filled) < len(used) - 1)


def _stands_over_names(lines: list[Line], width: int) -> bool:
    """Whether the first line is merged headings or a sentence, and the second the real header."""
    if len(lines) < 4:
        return False
    first, names, *records = lines
    if not (2 * len(first.filled) <= width or first.is_prose or first.has_figures):
        return False
    is_whole = len(names.filled) >= width and not names.has_figures
    return is_whole and all(record.has_figures for record in records)


def _records(header: Line, lines: Iterable[Line]) -> tuple[list[list[str]], list[int]]:
    """The rows, and the gaps between them that may be records with every value blank."""
    width, named_width = len(header.cells), header.filled[-1] + 1
    rows: list[list[str]] = []
    gaps: list[int] = []
    short_lines: list[Line] = []
    for line in lines:
        cells = line.cells
        # With one column, a quoted blank is a value, and so is the column's own name.
        is_value = width == 1 and cells in ([""], header.cells)
        if not is_value and (line.is_empty or cells == header.cells):
            if line.is_empty and max(1, len(cells)) >= width and len(gaps) < MOST_ROWS:
                gaps.append(len(rows))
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
        check_shape(len(rows), named_width)
    _check_last_line(short_lines, rows)
    if len(rows) > 2:
        _check_for_units(rows)
        if _is_total(rows[-1]):
            rows.pop()
    return rows, gaps


def _check_for_units(rows: list[list[str]]) -> None:
    units = {at: cell for at, cell in enumerate(rows[0]) if cell.strip()}
    if 0 < len(units) < len(rows[0]) and all(
        _UNIT.fullmatch(unit) and all(_NUMBER.fullmatch(row[at]) for row in rows[1:SAMPLE_LINES])
        for at, unit in units.items()
    ):
        raise UsageError(
            f"the line under the header holds only {listed(map(shown, units.values()))}, over "
            "columns of numbers. If those are units, remove that line."
        )


def _is_total(row: list[str]) -> bool:
    label, *sums = [cell.strip() for cell in row if cell.strip()] or [""]
    has_blanks = 1 + len(sums) < len(row)
    return has_blanks and bool(_TOTAL.fullmatch(label)) and all(map(_NUMBER.fullmatch, sums))


def _check_last_line(short_lines: list[Line], rows: list[list[str]]) -> None:
    """Some programs leave off trailing blanks, but then not on the last line alone."""
    if len(short_lines) == 1 and len(rows) > 1:
        number, cells = short_lines[0]
        if cells == rows[-1][: len(cells)] and all(row[-1] for row in rows[:-1]):
            raise UsageError(
                f"its last line, {number}, has {len(cells)} of {len(rows[-1])} values, starting "
                f"{shown(cells[0])}. Remove it if it is a footer, or complete it if it was cut off."
            )


def _without_empty_edges(header: list[str], rows: list[list[str]], gaps: list[int]) -> Sheet:
    """Spreadsheets save the unused columns around a table too."""
    used = [at for at, name in enumerate(header) if name.strip() or any(row[at] for row in rows)]
    kept = slice(used[0], used[-1] + 1)
    if len(header[kept]) < len(header):
        header, rows = header[kept], [row[kept] for row in rows]
    return Sheet(tuple(header), rows, gaps)
