"""CSV and TSV, with whichever separator the file has."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from data_cleaning_env.reading.grid import SAMPLE_LINES, Line, find_table
from data_cleaning_env.reading.sheet import Sheet
from dataops_core.errors import UsageError

_SEPARATORS = ",;\t|"
_DECLARATION = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_CHARS = 50_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Dialect(NamedTuple):
    separator: str
    # As in `a, b, c`.
    spaced: bool = False
    # Many TSV files have no quoting: a quote in them is an ordinary character.
    quoted: bool = True


class _Fit(NamedTuple):
    """How well a dialect reads the top of a file. Larger is better."""

    even_share: float
    width: int


def read_delimited(text: str, is_tsv: bool) -> Sheet:
    if declared := _DECLARATION.match(text):
        # The line stays as an empty one, so that messages count lines as an editor does.
        text, separators = text[declared.end() - 1 :], declared[1]
    else:
        separators = "\t" if is_tsv and "\t" in text else _SEPARATORS
    dialect = _dialect(text, separators)
    try:
        return find_table(_lines(text, dialect))
    except _QuotingError:
        if dialect.separator != "\t":
            raise
        return find_table(_lines(text, dialect._replace(quoted=False)))


class _QuotingError(UsageError):
    pass


def _lines(text: str, dialect: _Dialect, strict: bool = True) -> Iterator[Line]:
    reader = csv.reader(
        (match[0] for match in _LINE.finditer(text)),
        delimiter=dialect.separator,
        skipinitialspace=dialect.spaced,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        strict=strict,
    )
    number = 1
    try:
        for cells in reader:
            yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise _QuotingError(
            f"the record on line {number} cannot be read ({error}). Look for a quote that is "
            'never closed, and write a quote inside a quoted value as "".'
        ) from None


def _dialect(text: str, separators: str) -> _Dialect:
    """The one that splits the most lines alike. A file that none splits has one column."""
    dialects = [_with_spacing(text, separator) for separator in separators]
    fits = {dialect: fit for dialect in dialects if (fit := _fit(_sample(text, dialect)))}
    if not fits:
        return _Dialect(separators[0])
    best, *rivals = (dialect for dialect, fit in fits.items() if fit == max(fits.values()))
    if rivals:
        raise UsageError(
            f"both {best.separator!r} and {rivals[0].separator!r} split its lines evenly. Name the "
            f"separator on a first line, such as sep={rivals[0].separator}"
        )
    if best.spaced and len(_sample(text, best)[0]) == 1:
        raise UsageError(
            f"its first line is either a title, or the header of one column whose values hold "
            f"{best.separator!r}. Remove the title, or quote the values."
        )
    return best


def _with_spacing(text: str, separator: str) -> _Dialect:
    """Spaces belong to the separator only if all have one. Otherwise they are in the values."""
    unquoted = _QUOTED.sub("\0", text[:_SAMPLE_CHARS]).partition('"')[0]
    has_bare = re.search(f"{re.escape(separator)}[^ \n\0]", unquoted)
    return _Dialect(separator, spaced=f"{separator} " in unquoted and not has_bare)


def _sample(text: str, dialect: _Dialect) -> list[list[str]]:
    lines = (line.cells for line in _lines(text, dialect, strict=False) if not line.is_empty)
    try:
        return list(islice(lines, SAMPLE_LINES))
    except _QuotingError:
        return []


def _fit(sample: list[list[str]]) -> _Fit | None:
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    if not widths:
        return None
    count, width = max((count, width) for width, count in widths.items())
    # A separator is on the first line, or else, under a title, on every line once it has begun.
    begun = next(at for at, cells in enumerate(sample) if len(cells) > 1)
    below = len(sample) - begun
    if begun and (below < 2 or widths.total() < 0.8 * below):
        return None
    return _Fit(count / len(sample), width)
