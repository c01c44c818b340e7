"""The unseen rows on which a fix is judged.

They stage the scenario again from its recipe, so that an idle episode need not keep it.
"""

from pipeline_debug_env.dag.pipeline import Sources
from pipeline_debug_env.tasks.warehouse.incidents.scenario import (
    Recipe,
    Scenario,
    build_scenario,
    unseen_load,
)


class UnseenLoads:
    """Another load of every source for each number."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._scenario: Scenario | None = None

    def __call__(self, number: int) -> Sources:
        self._scenario = scenario = self._scenario or build_scenario(self._recipe)
        return unseen_load(self._recipe, scenario.warehouse, scenario.harmless, number)

    def __reduce__(self) -> tuple[type, tuple[Recipe]]:
        return type(self), (self._recipe,)
