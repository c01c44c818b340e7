"""The solver's own copy of the table, which it repairs before it sends any edit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any


class WorkingCopy:
    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Each row is a record's id and then its values."""
        self.ids: list[int] = [row[0] for row in rows]
        self.columns = {name: [row[at] for row in rows] for at, name in enumerate(names, 1)}
        # The positions of rows that repeat an earlier one.
        self.duplicates: set[int] = set()
        self._as_read = {name: values.copy() for name, values in self.columns.items()}

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> list[str]:
        return self.columns[name]

    def counts(self, name: str) -> Counter[str]:
        """How often each value that is not blank occurs."""
        counts = Counter(self.columns[name])
        del counts[""]
        return counts

    def replace(self, name: str, repairs: Mapping[str, str]) -> None:
        if repairs:
            values = self.columns[name]
            values[:] = map(repairs.get, values, values)

    def changes(self, name: str) -> Iterator[tuple[int, str, str]]:
        """The id, old value and new value of each changed cell in a row that stays."""
        for at, (old, new) in enumerate(zip(self._as_read[name], self[name], strict=True)):
            if old != new and at not in self.duplicates:
                yield self.ids[at], old, new
