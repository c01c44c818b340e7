"""Finds the domains and the faults: one module each, which gives it its name."""

from functools import cache

from dataops_core.discovery import find_parts
from pipeline_debug_env.tasks.warehouse.fault import Fault
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain

_FAMILY = "pipeline_debug_env.tasks.warehouse"


@cache
def all_domains(own: tuple[str, ...] = ()) -> dict[str, Domain]:
    """`own` has a plug-in's modules."""
    return find_parts(f"{_FAMILY}.domains", "DOMAIN", own)


@cache
def all_faults(own: tuple[str, ...] = ()) -> dict[str, Fault]:
    """`own` has a plug-in's modules."""
    return find_parts(f"{_FAMILY}.faults", "FAULT", own)
