"""The list of checks."""

from functools import partial

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample
from dataops_core.errors import UsageError
from dataops_core.family import Check
from dataops_env.evaluation.audit import integrity, rewards, secrecy

CHECKS: dict[str, Check] = {
    "floor": rewards.floor,
    "ceiling": rewards.ceiling,
    "solver": rewards.solver,
    "shortcuts": rewards.shortcuts,
    "determinism": integrity.determinism,
    "snapshots": integrity.snapshots,
    "schemas": integrity.schemas,
    "secrecy": secrecy.secrecy,
}


def checks_of(sample: Sample) -> dict[str, Check]:
    """Those of every task, then its known weaknesses and its family's own, which replace none."""
    family = sample.family
    weaknesses: dict[str, Check] = {
        name: partial(rewards.weakness, known)
        for name, known in family.weaknesses.items()
        if known.concerns(sample.task.id)
    }
    own = {**weaknesses, **family.checks}.items()
    return CHECKS | {
        f"{family.name}.{name}" if name in CHECKS else name: each for name, each in own
    }


def run_check(name: str, sample: Sample) -> Finding:
    """A task that crashes fails the check. A wrong option is the user's to mend, and is raised."""
    try:
        return checks_of(sample)[name](sample)
    except UsageError:
        raise
    except Exception as error:
        return Finding("FAIL", f"it raised {type(error).__name__}: {error}")
