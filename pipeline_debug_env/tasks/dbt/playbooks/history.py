"""The recent commits: faulty, authorised and harmless ones, which look alike."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from pipeline_debug_env.tasks.dbt.incident import Commit, Fault, Incident, diff
from pipeline_debug_env.tasks.dbt.pack.contents import Splice
from pipeline_debug_env.tasks.dbt.playbooks.business import Business
from pipeline_debug_env.tasks.dbt.playbooks.faults import BadEdit, WrongRule

_DAYS = 60
# The others are older than the history, or the handbook changed and the code did not.
_RULE_FAULTS_IN_HISTORY = 0.4
_PLAIN_MESSAGES = (
    "Tidy up {model}",
    "Address review comments",
    "Small changes to {model}",
    "Follow-up to last week's change",
    "Clean up before the close",
    "Update {model}",
)


@dataclass(frozen=True, slots=True)
class _Edit:
    model: str
    # What stood there until this edit.
    before: tuple[Splice, ...]
    messages: tuple[str, ...] = ()


def history(
    business: Business, broken: Incident, audited: Collection[str], rng: random.Random
) -> tuple[Commit, ...]:
    """Newest first. `audited` has the models behind the figures, where most of the commits are."""

    def some(edits: Iterator[_Edit], count: int) -> list[_Edit]:
        # A commit behind the figures must be no likelier to be faulty for being there.
        ranked = sorted(edits, key=lambda each: rng.random() + 0.7 * (each.model not in audited))
        return ranked[:count]

    count = len(broken.faults)
    edits = [
        *_faulty(business, broken, rng),
        *some(_authorised(business, broken, rng), rng.randint(2, 4) + count // 2),
        *some(_harmless(business, rng), rng.randint(3, 6)),
        *(edit for edit in _handling(business, broken) if rng.random() < 0.6),
    ]
    rng.shuffle(edits)
    commits, undone = [], list(broken.faults)
    for days_ago, edit in zip(sorted(rng.sample(range(2, _DAYS), len(edits))), edits, strict=True):
        after = broken.sql(edit.model, undone)
        undone.append(Fault("", edit.model, edit.before))
        messages = edit.messages if edit.messages and rng.random() < 0.7 else _PLAIN_MESSAGES
        message = rng.choice(messages).replace("{model}", edit.model)
        commits.append(
            Commit(days_ago, edit.model, message, diff(broken.sql(edit.model, undone), after))
        )
    return tuple(commit for commit in commits if commit.diff)


def _faulty(business: Business, broken: Incident, rng: random.Random) -> Iterator[_Edit]:
    for fault in broken.faults:
        if isinstance(fault, BadEdit):
            # Nothing else says what the author wrote, so this commit is never too old to show.
            sql = business.pack.sql[fault.model]
            yield _Edit(
                fault.model, tuple(x._replace(text=sql[x.start : x.end]) for x in fault.splices)
            )
        elif isinstance(fault, WrongRule) and rng.random() < _RULE_FAULTS_IN_HISTORY:
            # The code before it may have been right, or have followed a policy since withdrawn.
            policies = business.options.policies[fault.rule]
            earlier = [p.sql[fault.model] for p in policies if p.sql[fault.model] != fault.splices]
            messages = business.options.playbook.rules[fault.rule].messages
            yield _Edit(fault.model, rng.choice(earlier), messages)


def _authorised(business: Business, broken: Incident, rng: random.Random) -> Iterator[_Edit]:
    faulty = {fault.rule for fault in broken.faults if isinstance(fault, WrongRule)}
    for name, rule in business.options.playbook.rules.items():
        if name not in faulty and (rivals := business.rivals(name)):
            model, before = rng.choice(list(rng.choice(rivals).sql.items()))
            yield _Edit(model, before, rule.messages)


def _harmless(business: Business, rng: random.Random) -> Iterator[_Edit]:
    options = business.options
    for refactor, wordings, place in zip(
        options.playbook.refactors, options.refactors, business.wordings, strict=True
    ):
        before = rng.choice(wordings[:place] + wordings[place + 1 :])
        yield _Edit(refactor.model, (before,), (refactor.message,))


def _handling(business: Business, broken: Incident) -> Iterator[_Edit]:
    for change in map(business.change, business.events):
        edit = _Edit(change.fix[0].model, business.options.unfixed(change))
        if not any((x.model, x.splices) == (edit.model, edit.before) for x in broken.faults):
            yield replace(edit, messages=change.messages)
