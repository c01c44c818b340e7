"""Finds the domains and the faults: one module each, which gives it its name."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from pipeline_debug_env.tasks.warehouse import domains, faults
from pipeline_debug_env.tasks.warehouse.fault import Fault
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain


@cache
def all_domains() -> dict[str, Domain]:
    return _discover(domains, "DOMAIN")


@cache
def all_faults() -> dict[str, Fault]:
    return _discover(faults, "FAULT")


def _discover(package: ModuleType, attribute: str) -> dict[str, Any]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return {name: getattr(import_module(f"{package.__name__}.{name}"), attribute) for name in names}
