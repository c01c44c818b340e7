"""The cleaned table as a file."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any, Literal

import orjson

from data_cleaning_env.play.episode import CleaningEpisode

Format = Literal["csv", "jsonl"]

# A spreadsheet may take any of these separators as the start of a cell, whatever the quoting.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]{0,99}[=+\-@＝＋－＠])|^(?=\s+[=+\-@]|[\t\r])')
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)*([eE][+-]?[0-9]+)?")


def table_file(episode: CleaningEpisode, file_format: Format) -> bytes:
    """The table as it stands, without the records that were deleted or marked as duplicates."""
    header, rows = episode.export()
    duplicates = {later for _, later in episode.marks()}
    rows = [row for row in rows if row[0] not in duplicates]
    if episode.setup.task_id.startswith("table:"):  # a user's file had no column of handles
        header = [name[:2] if name.lower() == "id_" else name for name in header[1:]]
        rows = [row[1:] for row in rows]
    if file_format == "csv":
        return inert_csv([header, *rows])
    return b"".join(orjson.dumps(dict(zip(header, row, strict=True))) + b"\n" for row in rows)


def inert_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    """What a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(str(value)) for value in row] for row in rows)
    # Without the BOM, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def _inert(value: str) -> str:
    return value if _NUMBER.fullmatch(value) else _FORMULA.sub(r"\1'", value)
