"""The three ways in which a project with a playbook goes wrong."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from pipeline_debug_env.tasks.dbt.incident import Fault
from pipeline_debug_env.tasks.dbt.playbooks.business import Business, Event
from pipeline_debug_env.tasks.dbt.playbooks.options import filled

# These put a column where nobody would write it, which stands out among faults that read right.
_IMPLAUSIBLE = ("wrong_join_key", "wrong_column", "wrong_grain")


@dataclass(frozen=True, slots=True)
class WrongRule(Fault):
    """The SQL follows a policy that is right in other seeds."""

    rule: str = ""


@dataclass(frozen=True, slots=True)
class UnhandledChange(Fault):
    """The data changed, and the SQL did not."""

    change: str = ""


@dataclass(frozen=True, slots=True)
class BadEdit(Fault):
    """One of the edits that any imported project gets."""


def wrong_rules(business: Business, models: Collection[str], rng: random.Random) -> Iterator[Fault]:
    """One for each rule that these models apply, in a random order."""
    rules = business.options.playbook.rules
    for name in rng.sample(list(rules), len(rules)):
        right = business.policy(name)
        wrong = [
            (model, splices)
            for policy in business.rivals(name)
            for model, splices in policy.sql.items()
            if model in models and splices != right.sql[model]
        ]
        if wrong:
            explanation = f"The handbook says: {business.in_force[name][1]}"
            yield WrongRule(f"wrong_{rules[name].kind}", *rng.choice(wrong), explanation, name)


def unhandled(business: Business, event: Event) -> Fault:
    change = business.change(event)
    splices, explanation = (
        business.options.unfixed(change),
        filled(change.explanation, event.parameters),
    )
    return UnhandledChange(change.kind, change.fix[0].model, splices, explanation, event.name)


def bad_edits(business: Business, models: Collection[str], rng: random.Random) -> Iterator[Fault]:
    """Those that leave the project building, and keep clear of all that a seed rewrites."""
    sites = [*business.options.sites, *business.options.fix_sites]
    mutations = [
        each
        for each in business.pack.project.mutations
        if each.model in models and each.kind not in _IMPLAUSIBLE
    ]
    for each in rng.sample(mutations, len(mutations)):
        taken = [site for model, site in sites if model == each.model]
        if not each.failed_model and not any(a.overlaps(b) for a in taken for b in each.splices):
            yield BadEdit(each.kind, each.model, each.splices)
