"""The list of checks."""

from collections.abc import Callable

from dataops_core.errors import UsageError
from dataops_env.evaluation.audit import integrity, rewards
from dataops_env.evaluation.audit.finding import Finding
from dataops_env.evaluation.audit.sample import Sample

CHECKS: dict[str, Callable[[Sample], Finding]] = {
    "floor": rewards.floor,
    "ceiling": rewards.ceiling,
    "solver": rewards.solver,
    "shortcuts": rewards.shortcuts,
    "determinism": integrity.determinism,
    "snapshots": integrity.snapshots,
    "schemas": integrity.schemas,
    "secrecy": integrity.secrecy,
}


def run_check(name: str, sample: Sample) -> Finding:
    """A task that crashes fails the check. A wrong option is the user's to mend, and is raised."""
    try:
        return CHECKS[name](sample)
    except UsageError:
        raise
    except Exception as error:
        return Finding("FAIL", f"it raised {type(error).__name__}: {error}")
