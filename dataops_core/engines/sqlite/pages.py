"""A database file in memory, as an image that episodes share and the pages that one has changed."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import apsw

PAGE_BYTES = 8192
_VFS_NAME = "dataops-pages"


@dataclass(slots=True)
class Pages:
    """One episode's part of the file."""

    count: int
    # By their number, from 0. Every page past the image's end is here.
    changed: dict[int, bytes] = field(default_factory=dict)

    def copy(self) -> Self:
        return replace(self, changed=dict(self.changed))


class _File:
    """SQLite's file methods. It reads within a page and writes whole ones."""

    def __init__(self, image: bytes, pages: Pages) -> None:
        self._image = image
        self._pages = pages

    def xRead(self, amount: int, offset: int) -> bytes:
        number, start = divmod(offset, PAGE_BYTES)
        if page := self._pages.changed.get(number):
            return page[start : start + amount]
        return self._image[offset : offset + amount]

    def xWrite(self, data: memoryview, offset: int) -> None:
        number = offset // PAGE_BYTES
        self._pages.changed[number] = bytes(data)
        self._pages.count = max(self._pages.count, number + 1)

    def xTruncate(self, size: int) -> None:
        self._pages.count = size // PAGE_BYTES
        for number in [each for each in self._pages.changed if each >= self._pages.count]:
            del self._pages.changed[number]

    def xFileSize(self) -> int:
        return self._pages.count * PAGE_BYTES

    def xSectorSize(self) -> int:
        return PAGE_BYTES

    def xDeviceCharacteristics(self) -> int:
        return 0

    def xFileControl(self, operation: int, pointer: int) -> bool:
        return False

    def _nothing(self, *_: int) -> None:
        """One connection has the file to itself, and there is no disk."""

    xLock = xUnlock = xSync = xClose = _nothing


class _FileSystem(apsw.VFS):
    """Holds one file, for the next connection. Journals and temporary tables stay in memory."""

    def __init__(self) -> None:
        super().__init__(_VFS_NAME, base="")
        self.next_file: _File | None = None

    def xOpen(self, name: Any, flags: list[int]) -> Any:
        file, self.next_file = self.next_file, None
        if file is None:
            raise apsw.CantOpenError("A workspace has no other file.")
        return file

    def xAccess(self, pathname: str, flags: int) -> bool:
        return False

    def xFullPathname(self, name: str) -> str:
        return name


_FILE_SYSTEM = _FileSystem()


def connect(image: bytes, pages: Pages) -> apsw.Connection:
    """Reads only the pages that it needs, and writes to `pages`. The caller has the SQLite lock."""
    _FILE_SYSTEM.next_file = _File(image, pages)
    connection = apsw.Connection("workspace", vfs=_VFS_NAME)
    connection.pragma("journal_mode", "memory")
    connection.pragma("locking_mode", "exclusive")
    # Room for the whole file, so that no page is read twice.
    connection.pragma("cache_size", 2**20)
    return connection
