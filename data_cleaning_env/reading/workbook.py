"""XLSX. It is read with openpyxl, which gives each number's format and streams the rows."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from data_cleaning_env.reading.grid import Line, find_table
from data_cleaning_env.reading.limits import MOST_FILE_BYTES, MOST_ROWS, check_shape, past_limit
from data_cleaning_env.reading.number_formats import number_text
from data_cleaning_env.reading.sheet import NoRecords, Sheet
from dataops_core.errors import UsageError, listed

_MAX_UNPACKED_BYTES = 4 * MOST_FILE_BYTES
_FILLED_ROW_ENDS = (b"</v></c></row>", b"</is></c></row>")
_SPARE_ROWS = 100
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)


def read_workbook(data: bytes) -> Sheet:
    try:
        _check_parts(data)
        with warnings.catch_warnings():
            # They are about styles and extensions, which do not matter here.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return find_table(_padded(_lines(_only_sheet(book))))
    except UsageError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise UsageError(
            "it is a ZIP file, but not a readable XLSX workbook. Save the table as XLSX or CSV."
        ) from error


def _check_parts(data: bytes) -> None:
    """Searching the XML takes a moment, where parsing it up to a limit takes many seconds."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise past_limit(_MAX_UNPACKED_BYTES, "bytes once unpacked")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                xml = archive.read(name)
                if sum(map(xml.count, _FILLED_ROW_ENDS)) > MOST_ROWS + _SPARE_ROWS:
                    raise past_limit(MOST_ROWS, "rows")
                if b"</f>" in xml and (formula := _UNCALCULATED.search(xml)):
                    raise UsageError(
                        f"the formula in {formula[1].decode()} was saved without its result. "
                        "Open the file in a spreadsheet program and save it again."
                    )


def _only_sheet(book: openpyxl.Workbook) -> Any:
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    filled = [sheet for sheet in visible if any(not line.is_empty for line in _lines(sheet))]
    # Beside a table, a sheet of one column is a cover or a page of notes.
    tables = [sheet for sheet in filled if any(len(line.filled) > 1 for line in _lines(sheet))]
    if len(tables or filled) > 1:
        names = listed(repr(sheet.title) for sheet in tables or filled)
        raise UsageError(f"several sheets hold data: {names}. Remove or hide all but one.")
    if not filled:
        raise NoRecords("it is empty.")
    return (tables or filled)[0]


def _lines(sheet: Any) -> Iterator[Line]:
    # Many programs write a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield Line(number, cells)


def _padded(lines: Iterator[Line]) -> Iterator[Line]:
    """Every line as long as the longest, as in a CSV file that the spreadsheet saved."""
    kept: list[Line] = []
    filled = width = 0
    for line in lines:
        if line.cells or len(kept) < MOST_ROWS:
            kept.append(line)
        if line.cells:
            filled += 1
            width = max(width, len(line.cells))
            check_shape(max(0, filled - _SPARE_ROWS), width)
    return (Line(number, cells + [""] * (width - len(cells))) for number, cells in kept)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return number_text(value, cell.number_format or "General")
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format:
        return value.date().isoformat()
    return str(value)
