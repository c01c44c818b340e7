"""Draws an incident: the reports that were audited, and faults that each show in them."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.dbt.incident import Checks, Fault, Incident
from pipeline_debug_env.tasks.dbt.pack.file import Pack
from pipeline_debug_env.tasks.dbt.playbooks import faults
from pipeline_debug_env.tasks.dbt.playbooks.business import Business
from pipeline_debug_env.tasks.dbt.playbooks.certifying import Certifier
from pipeline_debug_env.tasks.dbt.playbooks.history import history
from pipeline_debug_env.tasks.dbt.playbooks.options import Options, filled
from pipeline_debug_env.tasks.dbt.playbooks.witness import WitnessedIncident
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

_ATTEMPTS = 40
_ATTEMPTS_AT_EACH_WIDTH = 8
_BAD_EDITS_TRIED = 3
_MANY_WORDINGS = 32
_STANDARD = (
    "The handbook and the notices say what is right. Where they are silent, the project's "
    "behaviour is signed off, quirks included, and must stay. A feed's quirk that this period's "
    "rows do not have needs no new code."
)


@dataclass(frozen=True, slots=True)
class Plan:
    """How many of each."""

    wrong_rules: int
    unhandled_changes: int
    bad_edits: int
    # Of the unhandled changes, those whose fix needs a fact that only the rows give.
    found_by_query: int
    # Data changes that the SQL handles already.
    handled_changes: int
    # Audited reports. With none, the figures are those of a model next to the one fault.
    reports: int

    @classmethod
    def of(cls, fault_count: int, rng: random.Random) -> "Plan":
        if fault_count == 1:
            rules, changes, edits = rng.choices([(1, 0, 0), (0, 1, 0), (0, 0, 1)], [4, 4, 2])[0]
            return cls(rules, changes, edits, 0, rng.randint(0, 2), reports=0)
        changes = max(1, min(4, (fault_count + rng.randint(-1, 1)) // 2))
        edits = int(fault_count > 2 and rng.random() < 0.2)
        rules = fault_count - changes - edits
        by_query, reports = min(changes, max(0, fault_count - 5)), (fault_count + 1) // 2
        return cls(rules, changes, edits, by_query, rng.randint(1, 2), reports)


def draw(
    pack: Pack, rng: random.Random, fault_count: int, certifier: type[Certifier] = Certifier
) -> Incident:
    business, plan = Business.drawn(pack, rng), Plan.of(fault_count, rng)
    for attempt in range(_ATTEMPTS):
        # A plan that few reports have room for gets more of them.
        reports = plan.reports and plan.reports + attempt // _ATTEMPTS_AT_EACH_WIDTH
        if incident := _Draw(business, replace(plan, reports=reports), rng, certifier).incident():
            return incident
    raise UsageError(f"This project has no room for fault_count={fault_count}.")


def draw_up_to(pack: Pack, rng: random.Random, fault_count: int) -> Incident:
    """A project that has no room for so many faults gets fewer."""
    for count in range(fault_count, 1, -1):
        with suppress(UsageError):
            return draw(pack, rng, count)
    return draw(pack, rng, 1)


def _varied(options: Options, rng: random.Random) -> list[str]:
    """Some models: the more ways one has of being right, the likelier."""
    counts = options.wording_counts()
    enough = min(_MANY_WORDINGS, max(counts.values(), default=1))
    return [model for model, count in counts.items() if rng.random() * enough < count]


def _with_events(business: Business, names: list[str], count: int, rng: random.Random) -> Business:
    """Up to `count` in all."""
    for name in rng.sample(names, len(names)):
        if len(business.events) < count:
            business = business.with_event(name, rng)
    return business


class _Draw:
    def __init__(
        self, business: Business, plan: Plan, rng: random.Random, certifier: type[Certifier]
    ) -> None:
        self.plan, self.rng = plan, rng
        self.playbook = playbook = business.options.playbook
        reports = list(dict.fromkeys(figure.model for figure in playbook.figures))
        audited = rng.sample(reports, min(plan.reports, len(reports)))
        # Faults behind the same figures hide each other.
        self.models: Collection[str] = Warehouse(business.pack.sql, {}).upstream(audited or reports)
        changes = playbook.changes
        behind = [name for name in changes if changes[name].fix[0].model in self.models]
        if not audited:
            # A lone fault in a model that reads the same in most seeds could be mended from memory.
            self.models = _varied(business.options, rng)
            behind = [
                n
                for n in behind
                if changes[n].has_parameters or changes[n].fix[0].model in self.models
            ]
        by_query = [name for name in behind if changes[name].needs_query]
        business = _with_events(business, by_query, plan.found_by_query, rng)
        if len(business.events) == plan.found_by_query:
            business = _with_events(business, behind, plan.unhandled_changes, rng)
        self.unhandled = business.events
        count = len(self.unhandled) + plan.handled_changes
        business = _with_events(business, list(changes), count, rng)
        self.business, self.right = business, business.healthy()
        figures = [figure for figure in playbook.figures if figure.model in audited]
        self.certifier = certifier(self.right, figures, rng)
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
        broken = replace(self.right, faults=tuple(rng.sample(self.chosen, len(self.chosen))))
        openings = (rng.choice(each) for each in (self.playbook.about, self.playbook.audit))
        figures = tuple(self.certifier.figures)
        incident = WitnessedIncident(
            business.pack,
            broken.loads,
            broken.right,
            broken.faults,
            symptom=Checks(figures=figures),
            figures=figures,
            introduction=filled(" ".join([*openings, _STANDARD]), business.period),
            documents=business.documents(),
            history=history(business, broken, self.models, rng),
            business=business,
        )
        return incident if self.certifier.accepts_together(incident) else None

    def _unused_first(self, candidates: Sequence[Fault]) -> Iterator[Fault]:
        """Models take turns, so that one with many rules is not the safe guess."""
        models = list(dict.fromkeys(sorted(fault.model for fault in candidates)))
        order = self.rng.sample(models, len(models))
        left = sorted(candidates, key=lambda fault: order.index(fault.model))
        while left:
            used = {fault.model for fault in self.chosen}
            fault = next((each for each in left if each.model not in used), left[0])
            left.remove(fault)
            yield fault

    def _take(self, candidates: Iterable[Fault], count: int) -> bool:
        wanted = len(self.chosen) + count
        for fault in candidates if count else ():
            if self.certifier.accepts(fault, self.chosen):
                self.chosen.append(fault)
            if len(self.chosen) == wanted:
                break
        return len(self.chosen) == wanted
