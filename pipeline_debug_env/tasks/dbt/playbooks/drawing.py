"""Draws an incident: the reports that were audited, and faults that each show in them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from dataops_core.engines.duckdb import BuildError, difference, digest, engine
from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.dbt.figures import Audit
from pipeline_debug_env.tasks.dbt.incident import Checks, Fault, Incident
from pipeline_debug_env.tasks.dbt.pack.file import Pack
from pipeline_debug_env.tasks.dbt.play.status import Status
from pipeline_debug_env.tasks.dbt.playbooks import faults
from pipeline_debug_env.tasks.dbt.playbooks.business import Business
from pipeline_debug_env.tasks.dbt.playbooks.history import history
from pipeline_debug_env.tasks.dbt.playbooks.options import filled
from pipeline_debug_env.tasks.dbt.playbooks.witness import WitnessedIncident
from pipeline_debug_env.tasks.dbt.warehouse import reconciles

_ATTEMPTS = 40
_BAD_EDITS_TRIED = 3


@dataclass(frozen=True, slots=True)
class Plan:
    """How many of each."""

    wrong_rules: int
    unhandled_changes: int
    bad_edits: int
    # Data changes that the SQL handles already.
    handled_changes: int
    # Audited reports. With none, the figures are those of a model next to the one fault.
    reports: int

    @classmethod
    def of(cls, fault_count: int, rng: random.Random) -> "Plan":
        if fault_count == 1:
            rules, changes, edits = rng.choices([(1, 0, 0), (0, 1, 0), (0, 0, 1)], [4, 4, 2])[0]
            return cls(rules, changes, edits, rng.randint(0, 2), reports=0)
        changes = max(1, min(3, (fault_count + rng.randint(-1, 1)) // 2))
        edits = int(fault_count > 2 and rng.random() < 0.2)
        rules = fault_count - changes - edits
        return cls(rules, changes, edits, rng.randint(1, 2), reports=(fault_count + 2) // 3)


def draw(pack: Pack, rng: random.Random, fault_count: int) -> Incident:
    business, plan = Business.drawn(pack, rng), Plan.of(fault_count, rng)
    for attempt in range(_ATTEMPTS):
        # A plan that few reports have room for gets more of them.
        wider = replace(plan, reports=plan.reports and plan.reports + attempt // 8)
        if incident := _Draw(business, wider, rng).incident():
            return incident
    raise UsageError(f"This project has no room for fault_count={fault_count}.")


class _Draw:
    def __init__(self, business: Business, plan: Plan, rng: random.Random) -> None:
        self.plan, self.rng = plan, rng
        self.playbook = playbook = business.options.playbook
        reports = list(dict.fromkeys(figure.model for figure in playbook.figures))
        audited = rng.sample(reports, min(plan.reports, len(reports))) or reports
        self.figures = [figure for figure in playbook.figures if figure.model in audited]
        # Faults behind the same figures hide each other.
        self.models = business.healthy().healthy().upstream(audited)
        changes = rng.sample(list(playbook.changes), len(playbook.changes))
        for name in changes:
            if len(business.events) < plan.unhandled_changes and self._reaches(name):
                business = business.with_event(name, rng)
        self.unhandled = business.events
        for name in rng.sample(changes, len(changes)):
            if len(business.events) < len(self.unhandled) + plan.handled_changes:
                business = business.with_event(name, rng)
        self.business, self.right = business, business.healthy()
        self.visible, self.hidden = self.right.healthy(0), self.right.healthy(1)
        self.chosen: list[Fault] = []

    def incident(self) -> Incident | None:
        business, plan, rng = self.business, self.plan, self.rng
        rules = list(faults.wrong_rules(business, self.models, rng))
        if len(self.unhandled) < plan.unhandled_changes or len(rules) < plan.wrong_rules:
            return None
        changes = (faults.unhandled(business, event) for event in self.unhandled)
        if not self._take(changes, plan.unhandled_changes):
            return None
        edits = islice(faults.bad_edits(business, self.models, rng), _BAD_EDITS_TRIED)
        # A rule takes the place of an edit that does not show.
        missing = 0 if self._take(edits, plan.bad_edits) else plan.bad_edits
        if not self._take(self._unused_first(rules), plan.wrong_rules + missing):
            return None
        rng.shuffle(self.chosen)
        words = (
            filled(rng.choice(each), business.period)
            for each in (self.playbook.about, self.playbook.audit)
        )
        broken = replace(self.right, faults=tuple(self.chosen))
        incident = WitnessedIncident(
            business.pack,
            broken.loads,
            broken.right,
            broken.faults,
            symptom=Checks(figures=tuple(self.figures)),
            figures=tuple(self.figures),
            introduction=" ".join([*words, _STANDARD]),
            documents=business.documents(),
            history=history(business, broken, self.models, rng),
            business=business,
        )
        status = Status.of_symptom(incident)
        return None if status.errors or status.is_fine else incident

    def _reaches(self, change: str) -> bool:
        return self.playbook.changes[change].fix[0].model in self.models

    def _unused_first(self, candidates: Sequence[Fault]) -> Iterator[Fault]:
        left = list(candidates)
        while left:
            used = {fault.model for fault in self.chosen}
            fault = next((each for each in left if each.model not in used), left[0])
            left.remove(fault)
            yield fault

    def _take(self, candidates: Iterable[Fault], count: int) -> bool:
        wanted = len(self.chosen) + count
        for fault in candidates if count else ():
            try:
                if self._shows(fault) and self._is_gradable(fault):
                    self.chosen.append(fault)
            except BuildError:
                continue
            if len(self.chosen) == wanted:
                break
        return len(self.chosen) == wanted

    def _shows(self, fault: Fault) -> bool:
        """Whether it moves a figure when all the others are mended."""
        healthy = self.visible
        broken = healthy.with_sql(self.right.faulty_sql([fault]))
        if self.plan.reports:
            reached = [
                each for each in self.figures if broken[each.model].key != healthy[each.model].key
            ]
            return any(
                not broken.failure(each.model)
                and not reconciles(healthy.value(each), broken.value(each), margin=10)
                for each in reached
            )
        model = self.rng.choice(healthy.children(fault.model) or [fault.model])
        audit = Audit.of(model, healthy[model])
        moved = audit.moved(healthy[model], broken[model])
        if moved:
            self.figures = audit.sample(moved, self.rng)
        return bool(moved)

    def _is_gradable(self, fault: Fault) -> bool:
        """Whether the hidden load shows it in other rows, and its model's faults do not cancel."""
        model = fault.model
        together = [fault, *(each for each in self.chosen if each.model == model)]
        columns = engine().shape(self.visible[model]).columns
        sql = self.right.sql(model, [fault])
        right, wrong = (
            [digest(table, columns) for table in tables]
            for tables in (
                (self.visible[model], self.hidden[model]),
                (self.visible.query(sql), self.hidden.query(sql)),
            )
        )
        if right[0] == right[1] or right[1] - wrong[1] in (0, right[0] - wrong[0]):
            return False
        return len(together) == 1 or bool(
            difference(self.visible[model], self.visible.query(self.right.sql(model, together)))
        )


_STANDARD = (
    "The handbook and the notices say what is right. Where they are silent, the project's "
    "behaviour is signed off, quirks included, and must stay."
)
