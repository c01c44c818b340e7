"""Finds the domains and the corruptions: one module each, which gives it its name."""

from functools import cache

from data_cleaning_env.tasks.generated.corruption import Corruption
from data_cleaning_env.tasks.generated.domain import Domain
from dataops_core.discovery import find_parts


@cache
def corruptions(own: tuple[str, ...] = ()) -> dict[str, Corruption]:
    """Each module's `CORRUPTION`, by the module's name. `own` has a plug-in's modules."""
    return find_parts(f"{__package__}.corruptions", "CORRUPTION", own)


@cache
def domains(own: tuple[str, ...] = ()) -> dict[str, Domain]:
    """Each module's `DOMAIN`, by the module's name. `own` has a plug-in's modules."""
    return find_parts(f"{__package__}.domains", "DOMAIN", own)
