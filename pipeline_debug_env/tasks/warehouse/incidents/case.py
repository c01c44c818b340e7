"""Hands a scenario to its episodes, with the means to build its histories and unseen loads."""

from pipeline_debug_env.dag.pipeline import History, Repair, Sources
from pipeline_debug_env.play.investigation import Case
from pipeline_debug_env.tasks.warehouse.incidents.breach import ModelBreach
from pipeline_debug_env.tasks.warehouse.incidents.histories import histories
from pipeline_debug_env.tasks.warehouse.incidents.scenario import (
    Recipe,
    Scenario,
    build_scenario,
    unseen_load,
)

# What a scenario holds beside its incident and its snapshot, as measured on all four tasks.
_BYTES_PER_NODE = 3_000
_BYTES_PER_SOURCE_VALUE = 35


def case_of(recipe: Recipe) -> Case:
    scenario = build_scenario(recipe)
    staged = _Staged(recipe, scenario)
    repair = None
    if recipe.repair and isinstance(scenario.root, ModelBreach):
        repair = Repair(scenario.root.healthy.sql(), staged.unseen_load)
    return Case(scenario.incident, scenario.snapshot, staged.histories, repair)


class _Staged:
    """A scenario holds closures, so a pickled copy has only the recipe, and stages it again."""

    def __init__(self, recipe: Recipe, scenario: Scenario | None = None) -> None:
        self._recipe = recipe
        self._scenario = scenario

    def histories(self) -> dict[str, History]:
        return histories(self._recipe, self._staged())

    def unseen_load(self, number: int) -> Sources:
        scenario = self._staged()
        return unseen_load(self._recipe, scenario.warehouse, scenario.harmless, number)

    def memory_bytes(self) -> int:
        if self._scenario is None:
            return 0
        tables = self._scenario.sources.values()
        values = sum(len(table.rows) * len(table.columns) for table in tables)
        nodes = len(self._scenario.warehouse.specs)
        return _BYTES_PER_NODE * nodes + _BYTES_PER_SOURCE_VALUE * values

    def _staged(self) -> Scenario:
        self._scenario = self._scenario or build_scenario(self._recipe)
        return self._scenario

    def __reduce__(self) -> tuple[type, tuple[Recipe]]:
        return type(self), (self._recipe,)
