"""Finds a generator's parts, such as its domains: one module each, which gives it its name.

A task holds its parts' modules by name, so it pickles whatever the parts are made of.
"""

import pkgutil
from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from dataops_core.errors import UsageError, listed, shown

# A built-in part's name, or the module of a plug-in's own.
PartSource = str | ModuleType


def find_parts(package: str, attribute: str, own: Iterable[str] = ()) -> dict[str, Any]:
    """The `attribute` of each module in the package, and of each `own` module that has one."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    modules = [*sorted(f"{package}.{each.name}" for each in found if not each.ispkg), *own]
    return {
        _name(module): getattr(import_module(module), attribute)
        for module in modules
        if module not in own or hasattr(import_module(module), attribute)
    }


def part_names(
    parts: Iterable[PartSource], attribute: str, kinds: tuple[type, ...], built_in: Collection[str]
) -> tuple[str, ...]:
    """Checks what a plug-in gave, so that a mistake shows at its import and not at a reset."""
    names: list[str] = []
    for part in parts:
        if isinstance(part, ModuleType):
            if not isinstance(getattr(part, attribute, None), kinds):
                wanted = " or ".join(kind.__name__ for kind in kinds)
                raise UsageError(f"{part.__name__} must define {attribute}, a {wanted}.")
            part = _name(part.__name__)
        elif not isinstance(part, str) or part not in built_in:
            raise UsageError(
                f"Unknown {attribute.lower()} {shown(part)}. Give a module that defines "
                f"{attribute}, or one of: {listed(built_in)}."
            )
        if part in names:
            raise UsageError(f"The {attribute.lower()} {part} is given twice.")
        names.append(part)
    if not names:
        raise UsageError(f"A task needs at least one {attribute.lower()}.")
    return tuple(names)


def own_modules(parts: Iterable[PartSource]) -> tuple[str, ...]:
    return tuple(part.__name__ for part in parts if isinstance(part, ModuleType))


def _name(module: str) -> str:
    return module.rpartition(".")[2]
