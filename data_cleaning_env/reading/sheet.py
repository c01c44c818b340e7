"""A user's table once it is read, whatever form it came in."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from data_cleaning_env.reading.limits import MOST_RECORD_CHARS, check_shape
from data_cleaning_env.records.display import counted
from dataops_core.errors import UsageError

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class NoRecords(UsageError):
    """A table that has a header and nothing else."""


@dataclass(frozen=True)
class Sheet:
    header: tuple[str, ...]
    # Each as long as the header.
    rows: Sequence[Sequence[str]]
    # For each empty row that was left out, how many rows stand above it.
    gaps: Sequence[int] = ()

    def __post_init__(self) -> None:
        if not self.rows or not self.header:
            raise NoRecords("it has no records. A table needs a header and a row under it.")
        check_shape(len(self.rows), len(self.header))
        for number, row in enumerate((self.header, *self.rows)):
            text = "".join(row)
            where = f"record {number}" if number else "the header"
            if not text.isprintable() and _NOT_TEXT.search(text):
                raise UsageError(f"{where} holds a NUL or a lone surrogate, which is not text.")
            if len(text) > MOST_RECORD_CHARS:
                raise UsageError(f"{where} has more than {MOST_RECORD_CHARS:,} characters.")

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Names that differ from `id` and each other, even to SQL, which ignores letter case."""
        wanted = [" ".join(name.split()) for name in self.header]
        written = {name.casefold() for name in wanted}
        taken = {"", "id"}
        names = []
        for number, name in enumerate(wanted, 1):
            if name.casefold() in taken:
                name = _free_name(name, number, taken | written)
            taken.add(name.casefold())
            names.append(name)
        return tuple(names)

    @property
    def shape(self) -> str:
        return f"{counted(len(self.rows), 'row')} and {counted(len(self.header), 'column')}"

    def digest(self) -> bytes:
        """The same for the same records, in whichever form they were saved."""
        digest = hashlib.sha256(f"{len(self.columns)}\0".encode())
        for row in (self.columns, *self.rows):
            digest.update("\0".join([*row, ""]).encode())
        return digest.digest()


def _free_name(name: str, number: int, taken: set[str]) -> str:
    stem = name or f"column_{number}"
    candidate = f"{name}_" if name.casefold() == "id" else stem
    count = 1
    while candidate.casefold() in taken:
        count += 1
        candidate = f"{stem}_{count}"
    return candidate
