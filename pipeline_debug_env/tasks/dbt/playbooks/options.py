"""All that a playbook lets a seed choose, as splices of the project's SQL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from string import Template

from dataops_core.errors import UsageError, shown
from pipeline_debug_env.tasks.dbt.incident import Load
from pipeline_debug_env.tasks.dbt.pack.contents import Splice
from pipeline_debug_env.tasks.dbt.pack.playbook import DataChange, Playbook, Rule, Site

Parameters = Mapping[str, object]
# Splices, by model.
Wording = Mapping[str, tuple[Splice, ...]]


@dataclass(frozen=True, slots=True)
class Policy:
    """One way to settle a rule."""

    sql: Wording
    words: tuple[str, ...]


def filled(template: str, parameters: Parameters) -> str:
    return Template(template).safe_substitute(parameters)


def slice_loads(playbook: Playbook, period: Parameters, sample: int) -> tuple[Load, Load]:
    """One sample of a period, and the next as the hidden load."""
    slices = playbook.slices

    def load(number: int, hidden: bool) -> Load:
        parameters = {**period, "sample": number % slices.samples}
        step = {source: filled(sql, parameters) for source, sql in slices.sources.items()}
        return Load(hidden=hidden, steps=(step,))

    return load(sample, hidden=False), load(sample + 1, hidden=True)


class Options:
    def __init__(self, playbook: Playbook, sql: Mapping[str, str]) -> None:
        self.playbook, self._sql = playbook, sql
        self.policies = {name: self._policies(name, rule) for name, rule in playbook.rules.items()}
        # The wordings of each refactor, the project's own first.
        self.refactors = [
            [self.splice(each, text) for text in (each.text, *(filled(x, {}) for x in each.sql))]
            for each in playbook.refactors
        ]
        # What is rewritten in every seed, and what only when a change is drawn.
        self.sites = [
            (site.model, self.splice(site, site.text))
            for site in (
                *(s for r in playbook.rules.values() for s in r.sites),
                *playbook.refactors,
            )
        ]
        self.fix_sites = [
            (fix.model, self.splice(fix, fix.text))
            for change in playbook.changes.values()
            for fix in change.fix
        ]

    def splice(self, site: Site, text: str) -> Splice:
        sql = self._sql.get(site.model, "")
        if sql.count(site.text) != 1:
            raise mistake(f"{shown(site.text)} is {sql.count(site.text)} times in {site.model}")
        start = sql.index(site.text)
        return Splice(start, start + len(site.text), text)

    def fixed(self, change: DataChange, parameters: Parameters) -> tuple[Splice, ...]:
        return tuple(self.splice(fix, filled(fix.sql, parameters)) for fix in change.fix)

    def unfixed(self, change: DataChange) -> tuple[Splice, ...]:
        return tuple(self.splice(fix, fix.text) for fix in change.fix)

    def wording_counts(self) -> dict[str, int]:
        """In how many ways the rules and refactors can write each model that they touch."""
        counts: dict[str, int] = {}
        for policies in self.policies.values():
            for model in policies[0].sql:
                counts[model] = counts.get(model, 1) * len({each.sql[model] for each in policies})
        for refactor, wordings in zip(self.playbook.refactors, self.refactors, strict=True):
            counts[refactor.model] = counts.get(refactor.model, 1) * len(wordings)
        return counts

    def page_with(self, text: str) -> str | None:
        return next((name for name, page in self.playbook.handbook.items() if text in page), None)

    def page_of(self, rule: str) -> str | None:
        pages = self.playbook.handbook.items()
        return next(
            (name for name, page in pages if rule in Template(page).get_identifiers()), None
        )

    def _policies(self, name: str, rule: Rule) -> list[Policy]:
        policies = []
        for choice in rule.choices:
            if len(choice.sql) != len(rule.sites):
                raise mistake(f"each choice of {name} needs one sql for each site")
            for value in choice.values or ("",):
                texts = (filled(sql, {"value": value}) for sql in choice.sql)
                splices = zip(rule.sites, map(self.splice, rule.sites, texts), strict=True)
                words = tuple(filled(each, {"value": value}) for each in choice.words)
                policies.append(Policy(by_model((s.model, each) for s, each in splices), words))
        return policies


def by_model(splices: Iterable[tuple[str, Splice]]) -> dict[str, tuple[Splice, ...]]:
    grouped: dict[str, tuple[Splice, ...]] = {}
    for model, splice in splices:
        grouped[model] = (*grouped.get(model, ()), splice)
    return grouped


def mistake(problem: str) -> UsageError:
    return UsageError(f"In incidents.yml, {problem}.")
