"""What a plug-in needs for a cleaning task from its own corruption or domain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from data_cleaning_env.tasks.factory import cleaning_task
from data_cleaning_env.tasks.generated import discovery
from data_cleaning_env.tasks.generated.corruption import (
    Corruption,
    Misspelling,
    Rewrite,
    Rewriter,
    RowByRow,
    WholeSource,
)
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues, Draft, Scope
from data_cleaning_env.tasks.generated.family import FAMILY
from data_cleaning_env.tasks.generated.forms import (
    Category,
    Code,
    Date,
    Email,
    FreeText,
    Number,
    Text,
)
from data_cleaning_env.tasks.generated.options import CORRUPTIONS_V1, DOMAINS_V1
from data_cleaning_env.tasks.generated.planting import columns_for
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, written
from data_cleaning_env.tasks.generated.tasks import GeneratedOptions, TableGenerator
from dataops_core.catalog import checked
from dataops_core.discovery import PartSource, own_modules, part_names
from dataops_core.errors import UsageError, listed
from dataops_core.family import Family
from dataops_core.task import Task

__all__ = [
    "Category",
    "Code",
    "Column",
    "ColumnValues",
    "Corruption",
    "Date",
    "Dictionary",
    "Domain",
    "Draft",
    "Email",
    "Formula",
    "FreeText",
    "Misspelling",
    "Number",
    "Rewrite",
    "Rewriter",
    "RowByRow",
    "Sampler",
    "Scope",
    "Text",
    "WholeSource",
    "cleaning_family",
    "generated_task",
    "looked_up",
    "written",
]


def generated_task(
    *,
    id: str,
    name: str,
    description: str,
    corruptions: Sequence[PartSource] = CORRUPTIONS_V1,
    domains: Sequence[PartSource] = DOMAINS_V1,
    rows: int = 30,
    kinds: int = 6,
    error_rate: float = 0.06,
    max_actions: int = 40,
    difficulty: str = "medium",
    version: int = 1,
) -> Task:
    """A task like `clean_small`, which draws from these corruptions and domains alone.

    Args:
        id: The task's id.
        name: Its name for people.
        description: What an agent does, in a sentence.
        corruptions: Names of built-in ones, and modules of yours that each define `CORRUPTION`.
            Yours are planted in every table that can show them.
        domains: Names of built-in ones, and modules of yours that each define `DOMAIN`.
        rows: The size of a table, unless a reset says otherwise.
        kinds: Built-in corruptions are drawn until a table has about this many in all.
        error_rate: About this share of the cells is wrong.
        max_actions: The budget.
        difficulty: easy, medium or hard.
        version: Raise it when a change alters what a seed gives.
    """
    checked(GeneratedOptions, {"rows": rows, "error_rate": error_rate, "max_actions": max_actions})
    names = part_names(corruptions, "CORRUPTION", (Corruption,), discovery.corruptions())
    generator = TableGenerator(
        rows=rows,
        kinds=kinds,
        error_rate=error_rate,
        domains=part_names(domains, "DOMAIN", (Domain,), discovery.domains()),
        held_out_domains=(),
        corruptions=names,
        held_out_corruptions=(),
        always=tuple(each for each, part in zip(names, corruptions, strict=True) if each != part),
        own=own_modules([*corruptions, *domains]),
    )
    _check_fit(generator)
    return cleaning_task(
        id=id,
        name=name,
        difficulty=difficulty,
        description=description,
        max_actions=max_actions,
        generate=generator,
        options=GeneratedOptions,
        version=version,
    )


def cleaning_family(name: str, tasks: Sequence[Task], **fields: Any) -> Family:
    """A family with the built-in cleaning agents, shortcuts and board.

    Args:
        name: The family's name.
        tasks: Its tasks.
        **fields: Any other fields of `Family`. `solver_target` is None unless given, since the
            built-in solver may not know your corruption.
    """
    fields = {"solver_target": None, **fields}
    return replace(FAMILY, name=name, tasks=tuple(tasks), **fields)


def _check_fit(generator: TableGenerator) -> None:
    """Otherwise some seeds would fail, or a corruption would never show."""
    own = generator.own
    for name in generator.always:
        if discovery.corruptions(own)[name].name != name:
            raise UsageError(f"The class of the corruption {name} must be defined in its module.")
    fitting = {
        domain: [
            name
            for name in generator.corruptions
            if columns_for(name, discovery.domains(own)[domain].dictionary, own)
        ]
        for domain in generator.domains
    }
    for name in generator.always:
        if not any(name in names for names in fitting.values()):
            raise UsageError(f"The corruption {name} fits no column of {listed(fitting)}.")
    if not generator.always and (bare := [each for each, names in fitting.items() if not names]):
        raise UsageError(f"None of the corruptions fits a column of {listed(bare)}.")
