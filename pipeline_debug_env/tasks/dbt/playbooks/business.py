"""One seed's right project: its slice of data, its rules, and what happened to its feeds."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from dataops_core.engines.duckdb import engine
from pipeline_debug_env.tasks.dbt.incident import Incident, Load
from pipeline_debug_env.tasks.dbt.pack.contents import Splice
from pipeline_debug_env.tasks.dbt.pack.file import Pack
from pipeline_debug_env.tasks.dbt.pack.playbook import DataChange
from pipeline_debug_env.tasks.dbt.playbooks.options import (
    Options,
    Parameters,
    Policy,
    by_model,
    filled,
    slice_loads,
)
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

NOTICES = "notices"
_NOTICES_HEADING = (
    "# Notices from senders and colleagues\n\n"
    "These have gathered over the years, undated and in no order, and most are about other periods "
    "than this one. Only the rows show which apply. Some changes come with no notice."
)


@cache
def options_of(pack: Pack) -> Options:
    assert pack.project.playbook is not None
    return Options(pack.project.playbook, pack.sql)


@dataclass(frozen=True, slots=True)
class Event:
    """A data change, as it happened in this seed."""

    name: str
    parameters: Parameters

    def step(self, change: DataChange) -> dict[str, str]:
        return {source: filled(sql, self.parameters) for source, sql in change.sources.items()}


@dataclass(frozen=True)
class Business:
    pack: Pack
    period: Parameters
    sample: int
    # For each rule, the place of the policy in force, and its words in the handbook.
    in_force: Mapping[str, tuple[int, str]]
    # The place of each refactor's wording.
    wordings: tuple[int, ...]
    # The notice of every change that has one, whether or not it happened in this slice. Otherwise
    # the list of notices would be the list of suspects.
    notices: Mapping[str, str]
    events: tuple[Event, ...] = ()

    @classmethod
    def drawn(cls, pack: Pack, rng: random.Random) -> "Business":
        options = options_of(pack)
        slices, in_force = options.playbook.slices, {}
        for name, policies in options.policies.items():
            place = rng.randrange(len(policies))
            in_force[name] = place, rng.choice(policies[place].words)
        wordings = tuple(rng.randrange(len(each)) for each in options.refactors)
        changes = rng.sample(list(options.playbook.changes.items()), len(options.playbook.changes))
        notices = {
            name: filled(rng.choice(change.notice), {}).strip()
            for name, change in changes
            if change.notice
        }
        period, sample = rng.choice(slices.periods), rng.randrange(slices.samples)
        return cls(pack, period, sample, in_force, wordings, notices)

    @property
    def options(self) -> Options:
        return options_of(self.pack)

    def policy(self, rule: str) -> Policy:
        return self.options.policies[rule][self.in_force[rule][0]]

    def rivals(self, rule: str) -> list[Policy]:
        return [each for each in self.options.policies[rule] if each != self.policy(rule)]

    def change(self, event: Event) -> DataChange:
        return self.options.playbook.changes[event.name]

    def possible_events(self, name: str) -> list[Event]:
        """The change with each row of its parameters."""
        visible = slice_loads(self.options.playbook, self.period, self.sample)[0]
        sql = filled(
            self.options.playbook.changes[name].parameters, {**self.period, "sample": self.sample}
        )
        found = engine().rows(Warehouse({}, visible.over(self.pack.loads[0])).query(sql))
        return [
            Event(name, {**self.period, **dict(zip(found.columns, row, strict=True))})
            for row in found.rows
        ]

    def with_event(self, name: str, rng: random.Random) -> "Business":
        """Unchanged if it cannot happen here. One change to a feed keeps its handling certain."""
        change = self.options.playbook.changes[name]
        for other in map(self.change, self.events):
            if other.sources.keys() & change.sources or other.fix[0].model == change.fix[0].model:
                return self
        if not (possible := self.possible_events(name)):
            return self
        return replace(self, events=(*self.events, rng.choice(possible)))

    def loads(self) -> tuple[Load, ...]:
        steps = tuple(event.step(self.change(event)) for event in self.events)
        sliced = slice_loads(self.options.playbook, self.period, self.sample)
        return tuple(replace(load, steps=load.steps + steps) for load in sliced)

    def documents(self) -> dict[str, str]:
        words = {**self.period, **{rule: text for rule, (_, text) in self.in_force.items()}}
        pages = {name: filled(page, words) for name, page in self.options.playbook.handbook.items()}
        return pages | {NOTICES: "\n\n## ".join([_NOTICES_HEADING, *self.notices.values()])}

    def healthy(self) -> Incident:
        return Incident(self.pack, self.loads(), by_model(self._splices()))

    def _splices(self) -> Iterator[tuple[str, Splice]]:
        options = self.options
        for rule in self.in_force:
            for model, splices in self.policy(rule).sql.items():
                yield from ((model, splice) for splice in splices)
        for refactor, wordings, place in zip(
            options.playbook.refactors, options.refactors, self.wordings, strict=True
        ):
            yield refactor.model, wordings[place]
        for event in self.events:
            change = self.change(event)
            yield from ((change.fix[0].model, x) for x in options.fixed(change, event.parameters))
