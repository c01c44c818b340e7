"""Decides, by building the project, whether a fault makes a fair task in one seed."""

import random
from collections.abc import Sequence

from dataops_core.engines.duckdb import BuildError, difference, digest, engine
from pipeline_debug_env.tasks.dbt.figures import Audit
from pipeline_debug_env.tasks.dbt.incident import Fault, Incident
from pipeline_debug_env.tasks.dbt.pack.contents import Figure
from pipeline_debug_env.tasks.dbt.play.status import Status
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse, reconciles


class Certifier:
    """With no `figures`, it takes some from a model next to the fault."""

    def __init__(self, right: Incident, figures: Sequence[Figure], rng: random.Random) -> None:
        self.figures = list(figures)
        self._right, self._rng, self._nearby = right, rng, not figures

    def accepts(self, fault: Fault, others: Sequence[Fault]) -> bool:
        healthy = self._right.healthy()
        broken = healthy.with_sql(self._right.faulty_sql([fault]))
        try:
            if self._nearby:
                self.figures = self._figures_near(fault.model, healthy, broken)
            return self._shows(healthy, broken) and self._is_gradable(fault, others)
        except BuildError:
            return False

    def accepts_together(self, incident: Incident) -> bool:
        """Faults can cancel, or break the build between them."""
        status = Status.of_symptom(incident)
        return not status.errors and not status.is_fine

    def _figures_near(self, faulty: str, healthy: Warehouse, broken: Warehouse) -> list[Figure]:
        model = self._rng.choice(healthy.children(faulty) or [faulty])
        audit = Audit.of(model, healthy[model])
        moved = audit.moved(healthy[model], broken[model])
        return audit.sample(moved, self._rng) if moved else []

    def _shows(self, healthy: Warehouse, broken: Warehouse) -> bool:
        """Whether it moves a figure when all the others are mended."""
        return any(
            broken[each.model].key != healthy[each.model].key
            and not broken.failure(each.model)
            and not reconciles(healthy.value(each), broken.value(each), margin=10)
            for each in self.figures
        )

    def _is_gradable(self, fault: Fault, others: Sequence[Fault]) -> bool:
        """Whether frozen rows and a patch for today's rows would both fail on the hidden load."""
        model, visible, hidden = fault.model, self._right.healthy(0), self._right.healthy(1)
        columns, sql = engine().shape(visible[model]).columns, self._right.sql(model, [fault])
        right = [digest(load[model], columns) for load in (visible, hidden)]
        wrong = [digest(load.query(sql), columns) for load in (visible, hidden)]
        if right[0] == right[1] or right[1] - wrong[1] in (0, right[0] - wrong[0]):
            return False
        together = self._right.sql(model, [fault, *others])
        return together == sql or difference(visible[model], visible.query(together)) is not None


class Unchecked(Certifier):
    """Builds nothing. Its incidents are only to be learnt from, and are never played."""

    def accepts(self, fault: Fault, others: Sequence[Fault]) -> bool:
        return True

    def accepts_together(self, incident: Incident) -> bool:
        return True
