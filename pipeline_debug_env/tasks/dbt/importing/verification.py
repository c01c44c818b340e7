"""Tries faults one at a time, and keeps those that show and that only a real fix mends."""

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sqlglot.errors import TokenError

from dataops_core.engines.duckdb import (
    BuildError,
    Results,
    difference,
    digest,
    engine,
)
from dataops_core.errors import InvalidAction
from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.faults.kinds import BREAK_THE_BUILD, KINDS
from pipeline_debug_env.tasks.dbt.figures import Audit
from pipeline_debug_env.tasks.dbt.importing.build import Progress
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest, Figure, Mutation, Splice, spliced
from pipeline_debug_env.tasks.dbt.planting import symptom_of
from pipeline_debug_env.tasks.dbt.play.status import Status
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

_TRIES_FOR_EACH_KEPT = 4
_MOST_GROWTH = 5
_CELLS_AS_COSTLY_AS_A_MODEL = 20_000
_SECONDS = 20.0


@dataclass
class Verifier:
    visible: Warehouse
    hidden: Sequence[Warehouse]
    tests: Sequence[DataTest]
    audits: Sequence[Audit]
    rng: random.Random
    # Each figure that a fault needs, and its place in the pack's list.
    figures: dict[Figure, int] = field(default_factory=dict)

    def mutations(self, models: Sequence[str], per_kind: int, progress: Progress) -> list[Mutation]:
        codes = {}
        for model in models:
            with suppress(TokenError):  # SQL that only DuckDB can read gets no fault
                codes[model] = Code(self.visible.sql[model], self._columns(model))
        kept: list[Mutation] = []
        for done, kind in enumerate(KINDS):
            progress("Trying faults", done, len(KINDS))
            found: list[Mutation] = []
            tries: float = per_kind * _TRIES_FOR_EACH_KEPT
            for model, splices in self._candidates(kind, codes):
                if tries <= 0 or len(found) == per_kind:
                    break
                try:
                    with engine().time_limit(_SECONDS):
                        tries -= 0.2  # most edits fail at once, and cost little
                        if self._is_gradable(kind, model, splices):
                            tries -= 1
                            found += filter(None, [self._effects(kind, model, splices)])
                except InvalidAction:
                    tries -= 1
            kept += found
        return kept

    def results(self, mutations: Sequence[Mutation]) -> Results:
        figures = list(self.figures)
        with engine().recording() as results:
            for each in mutations:
                sql = spliced(self.visible.sql[each.model], each.splices)
                broken = self.visible.with_sql({each.model: sql})
                Status.of(symptom_of(each, self.tests, figures), self.visible, broken)
        return results

    def _place(self, figure: Figure) -> int:
        return self.figures.setdefault(figure, len(self.figures))

    def _cost(self, models: Iterable[str]) -> float:
        shapes = (engine().shape(self.visible[model]) for model in models)
        return sum(
            1 + each.row_count * len(each.columns) / _CELLS_AS_COSTLY_AS_A_MODEL for each in shapes
        )

    def _columns(self, model: str) -> dict[str, str]:
        tables = [*self.visible[model].inputs.values(), self.visible[model]]
        return {name: kind for t in tables for name, kind in engine().shape(t).columns.items()}

    def _candidates(self, kind: str, codes: dict[str, Code]) -> Iterator[tuple[str, list[Splice]]]:
        """The models take turns, so that a long one does not get all the faults.

        A large table is slow to build, here and in every episode, so its turn comes less often.
        """
        ranked = []
        for model, code in codes.items():
            edits = list(dict.fromkeys(map(tuple, KINDS[kind](code))))
            self.rng.shuffle(edits)
            cost = self._cost([model])
            ranked += [((at + self.rng.random()) * cost, model, x) for at, x in enumerate(edits)]
        return ((model, list(edit)) for _, model, edit in sorted(ranked))

    def _is_gradable(self, kind: str, model: str, splices: list[Splice]) -> bool:
        """Whether it spoils its own model, and neither frozen rows nor a patch would mend it."""
        sql = spliced(self.visible.sql[model], splices)
        try:
            right, wrong = self.visible[model], self.visible.query(sql)
        except InvalidAction:
            return False
        shape = engine().shape(right)
        # The rows are not compared where the model fails outright, or has lost a column.
        try:
            found = engine().shape(wrong)
            outright = not set(shape.columns) <= set(found.columns)
        except BuildError:
            outright = True
        if outright:
            others = (digest(load[model], shape.columns) for load in self.hidden)
            return kind in BREAK_THE_BUILD and any(
                each != digest(right, shape.columns) for each in others
            )
        if found.row_count > _MOST_GROWTH * (shape.row_count + 100) or not difference(right, wrong):
            return False
        # A patch adds and removes the rows that differ today, so those must differ elsewhere.
        patch = digest(right, shape.columns) - digest(wrong, shape.columns)
        for load in self.hidden:
            other, faulty = load[model], load.query(sql)
            try:
                needed = digest(other, shape.columns) - digest(faulty, shape.columns)
            except BuildError:
                return False
            moved = digest(other, shape.columns) != digest(right, shape.columns)
            if moved and needed != patch and difference(other, faulty):
                return True
        return False

    def _effects(self, kind: str, model: str, splices: list[Splice]) -> Mutation | None:
        """What it does on the way to a final model that shows it. Near ones tend to come first."""
        healthy = self.visible
        broken = healthy.with_sql({model: spliced(healthy.sql[model], splices)})
        mutation = Mutation(kind=kind, model=model, splices=tuple(splices))
        reached = [model, *healthy.downstream(model)]
        ways = {
            audit.model: list(filter(healthy.upstream([audit.model]).__contains__, reached))
            for audit in self.audits
            if audit.model in reached
        }
        audits = [audit for audit in self.audits if audit.model in ways]
        audits.sort(key=lambda audit: self._cost(ways[audit.model]) * self.rng.uniform(1, 2))
        changed: dict[str, bool] = {}
        moved: list[Figure] = []
        for audit in audits:
            for name in ways[audit.model]:
                if name in changed:
                    continue
                if broken.failure(name):
                    failed = mutation.model_copy(update={"failed_model": name})
                    return failed if kind in BREAK_THE_BUILD else None
                changed[name] = broken[name].key != healthy[name].key and (
                    engine().shape(broken[name]) != (shape := engine().shape(healthy[name]))
                    or digest(broken[name], shape.columns) != digest(healthy[name], shape.columns)
                )
                if not changed[name]:  # what follows need not be built again
                    broken = broken.with_tables({name: healthy[name]})
            if labels := audit.moved(healthy[audit.model], broken[audit.model]):
                moved = audit.sample(labels, self.rng)
                break
        failed_tests = tuple(
            at
            for at, test in enumerate(self.tests)
            if changed.get(test.node) and broken.failures(test)
        )
        if not moved and not failed_tests:
            return None
        effects = {"failed_tests": failed_tests, "figures": tuple(map(self._place, moved))}
        return mutation.model_copy(update=effects)
