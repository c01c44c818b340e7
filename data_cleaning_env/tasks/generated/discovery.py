"""Finds the domains and the corruptions: one module each, which gives it its name."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from data_cleaning_env.tasks.generated.corruption import Corruption
from data_cleaning_env.tasks.generated.domain import Domain


@cache
def corruptions() -> dict[str, Corruption]:
    """Each module's `CORRUPTION`, by the module's name."""
    return {name: module.CORRUPTION for name, module in _modules("corruptions").items()}


@cache
def domains() -> dict[str, Domain]:
    """Each module's `DOMAIN`, by the module's name."""
    return {name: module.DOMAIN for name, module in _modules("domains").items()}


def _modules(package: str) -> dict[str, ModuleType]:
    parent = import_module(f"{__package__}.{package}")
    found = pkgutil.iter_modules(parent.__path__)
    names = sorted(each.name for each in found if not each.ispkg)
    return {name: import_module(f"{parent.__name__}.{name}") for name in names}
