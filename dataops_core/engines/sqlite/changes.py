"""What an UPDATE or DELETE did, as SQLite's pre-update hook tells it."""

from dataclasses import dataclass, field

import apsw

from dataops_core.engines.results import Row
from dataops_core.engines.sqlite.policy import Policy
from dataops_core.errors import InvalidAction

_ID_CHANGED = "A row's id cannot be changed."


@dataclass(slots=True)
class Change:
    """What an UPDATE or DELETE did, by rowid. A row set to the values it had counts as updated.

    Args:
        updated: Each updated row's new values.
        deleted: The rowids that were deleted.
    """

    updated: dict[int, Row] = field(default_factory=dict)
    deleted: list[int] = field(default_factory=list)

    def record(self, write: apsw.PreUpdate) -> None:
        """Note one write, or refuse a change of id.

        Args:
            write: What SQLite's pre-update hook is given.
        """
        if (new := write.new) is None:
            self.deleted.append(write.rowid)
        elif write.rowid_new != write.rowid:
            raise InvalidAction(_ID_CHANGED)
        else:
            self.updated[write.rowid] = new


@dataclass(slots=True)
class Touched:
    """As `Change`, without the values: the hook takes six times as long to give those."""

    # Those that an UPDATE assigns to.
    columns: set[str]
    updated: list[int] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)

    def record(self, write: apsw.PreUpdate) -> None:
        rowid = write.rowid
        if write.opcode == apsw.SQLITE_DELETE:
            self.deleted.append(rowid)
        elif write.rowid_new != rowid:
            raise InvalidAction(_ID_CHANGED)
        else:
            self.updated.append(rowid)


class AssignmentPolicy(Policy):
    """Also notes the columns that an UPDATE assigns to."""

    def __init__(self, writable: str, protected: tuple[str, ...]) -> None:
        super().__init__(writable=writable, protected=protected)
        self.assigned: set[str] = set()

    def _refusal(self, action: int, first: str, second: str) -> str | None:
        if action == apsw.SQLITE_UPDATE:
            self.assigned.add(second)
        return super()._refusal(action, first, second)
