"""A shortcut that is known to pay on a released task, which cannot be changed to stop it."""

from collections.abc import Mapping
from dataclasses import dataclass

from dataops_core.agent import AgentFactory


@dataclass(frozen=True)
class KnownWeakness:
    """The audit reports what it earns, and fails if that passes the stated ceiling.

    Args:
        agent: The shortcut.
        ceilings: Its highest mean outcome by task version, as in `{"clean_small@1": 0.35}`. It is
            played on these tasks only. Their other versions have the family's `shortcut_limit`.
    """

    agent: AgentFactory
    ceilings: Mapping[str, float]

    def concerns(self, task_id: str) -> bool:
        return any(name.rpartition("@")[0] == task_id for name in self.ceilings)
