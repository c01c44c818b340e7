"""What a plug-in needs for a warehouse task from its own fault or domain."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dataops_core.catalog import checked
from dataops_core.discovery import PartSource, own_modules, part_names
from dataops_core.errors import UsageError, listed
from dataops_core.family import Family
from dataops_core.task import Setup, Task
from pipeline_debug_env.dag.pipeline import Table
from pipeline_debug_env.play.actions import DIAGNOSIS_ACTIONS, REPAIR_ACTIONS
from pipeline_debug_env.tasks.warehouse.family import FAMILY
from pipeline_debug_env.tasks.warehouse.fault import (
    SourceFault,
    TransformFault,
    batch,
    rewritten,
    whole_table,
    with_keeps,
    with_matches,
    with_steps,
)
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_domains, all_faults
from pipeline_debug_env.tasks.warehouse.incidents.scenario import Recipe
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Cap, Compare, OneOf, Step
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Key, Label, Lookup
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain, Stream
from pipeline_debug_env.tasks.warehouse.planning.rules import (
    Capped,
    Excluding,
    FirstTime,
    Itemised,
    Rated,
    Tiered,
)
from pipeline_debug_env.tasks.warehouse.tasks import (
    DOMAINS,
    TRANSFORM_FAULTS,
    Size,
    WarehouseOptions,
    investigate,
    sized_recipe,
)

__all__ = [
    "Arithmetic",
    "Cap",
    "Capped",
    "Compare",
    "Domain",
    "Excluding",
    "Field",
    "FirstTime",
    "Itemised",
    "Key",
    "Label",
    "Lookup",
    "Match",
    "Model",
    "OneOf",
    "Rated",
    "Source",
    "SourceFault",
    "Step",
    "Stream",
    "Table",
    "Tiered",
    "TransformFault",
    "batch",
    "rewritten",
    "warehouse_family",
    "warehouse_task",
    "whole_table",
    "with_keeps",
    "with_matches",
    "with_steps",
]


def warehouse_task(
    *,
    id: str,
    name: str,
    description: str,
    faults: Sequence[PartSource] = TRANSFORM_FAULTS,
    domains: Sequence[PartSource] = DOMAINS,
    nodes: tuple[int, int] = (20, 30),
    decoys: int = 4,
    repair: bool = False,
    max_actions: int = 30,
    difficulty: str = "medium",
    version: int = 1,
) -> Task:
    """A task like `pipeline_medium`, which draws from these faults and domains alone.

    Args:
        id: The task's id.
        name: Its name for people.
        description: What an agent does, in a sentence.
        faults: Names of built-in ones, and modules of yours that each define `FAULT`.
        domains: Names of built-in ones, and modules of yours that each define `DOMAIN`.
        nodes: The fewest and the most nodes of a warehouse, unless a reset says otherwise.
        decoys: How many false leads it has.
        repair: Whether the agent rewrites the faulty SQL, and does not only name the node.
        max_actions: The budget.
        difficulty: easy, medium or hard.
        version: Raise it when a change alters what a seed gives.
    """
    for count in nodes:
        checked(WarehouseOptions, {"nodes": count, "decoys": decoys, "max_actions": max_actions})
    if nodes[0] > nodes[1]:
        raise UsageError(f"nodes is the fewest and then the most, not {nodes}.")
    own = own_modules([*faults, *domains])
    fault_names = part_names(faults, "FAULT", (TransformFault, SourceFault), all_faults())
    in_source = [each for each in fault_names if isinstance(all_faults(own)[each], SourceFault)]
    if repair and in_source:
        raise UsageError(f"A source has no SQL to repair. Leave out: {listed(in_source)}.")
    domain_names = part_names(domains, "DOMAIN", (Domain,), all_domains())
    recipe_of = partial(_recipe, Size(nodes, decoys, repair), fault_names, domain_names, own)
    return Task(
        id=id,
        name=name,
        environment=FAMILY.environment,
        difficulty=difficulty,
        description=description,
        version=version,
        max_actions=max_actions,
        actions=REPAIR_ACTIONS if repair else DIAGNOSIS_ACTIONS,
        reward_modes=("outcome",),
        start=partial(investigate, recipe_of),
        options=WarehouseOptions,
    )


def warehouse_family(name: str, tasks: Sequence[Task], **fields: Any) -> Family:
    """A family with the built-in pipeline agents, shortcuts and board.

    Args:
        name: The family's name.
        tasks: Its tasks.
        **fields: Any other fields of `Family`. `solver_target` and `shortcut_limit` are None
            unless given, since both depend on your faults and on the number of nodes.
    """
    fields = {"solver_target": None, "shortcut_limit": None, **fields}
    return replace(FAMILY, name=name, tasks=tuple(tasks), **fields)


def _recipe(
    size: Size,
    faults: tuple[str, ...],
    domains: tuple[str, ...],
    own: tuple[str, ...],
    setup: Setup,
) -> Recipe:
    options = setup.options_as(WarehouseOptions)
    domain = None if options.domain is None else [options.domain]
    recipe = sized_recipe(
        setup,
        size,
        faults=setup.pool("fault", options.faults, faults, ()),
        domains=setup.pool("domain", domain, domains, ()),
    )
    return replace(recipe, own=own)
