"""The count of episodes' memory: each one's own, and once for each group what that shares."""

from collections import Counter
from dataclasses import dataclass

from dataops_env.server.workers.process import Group

# A starter with its socket, or another episode's socket and bookkeeping.
BASE_BYTES = 40 * 1024
# What a message up to this size can add to an episode is within BASE_BYTES' margin.
SMALL_MESSAGE = 512


@dataclass(slots=True)
class Claim:
    """What one session is counted as."""

    size: int = 0
    group: Group | None = None


class MemoryCount:
    def __init__(self) -> None:
        self.total = 0
        self._claims = Counter[Group]()
        self._counted: dict[Group, int] = {}

    def update(self, claim: Claim, size: int, group: Group | None) -> None:
        self.total += size - claim.size
        claim.size = size
        if group is not claim.group:
            self._release(claim.group)
            claim.group = group
            if group is not None:
                self._claims[group] += 1
        if group is not None:
            self.total += group.shared_bytes - self._counted.get(group, 0)
            self._counted[group] = group.shared_bytes

    def growth(self, claim: Claim, size: int, group: Group | None) -> int:
        """What `update` would add to the total."""
        growth = size - claim.size
        if group is not None:
            growth += group.shared_bytes - self._counted.get(group, 0)
        if claim.group not in (None, group) and self._claims[claim.group] == 1:
            growth -= self._counted[claim.group]
        return growth

    def _release(self, group: Group | None) -> None:
        if group is not None:
            self._claims[group] -= 1
            if not self._claims[group]:
                del self._claims[group]
                self.total -= self._counted.pop(group)
