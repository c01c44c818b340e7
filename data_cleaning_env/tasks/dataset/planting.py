"""Plants the faults of `reconcile` in an extract of a fact table."""

import random
from typing import NamedTuple

from data_cleaning_env.records.dataset import DatasetInstance
from data_cleaning_env.tasks.dataset.blind_gain import BlindGain
from data_cleaning_env.tasks.dataset.extract import extract
from data_cleaning_env.tasks.dataset.fact import Fact
from data_cleaning_env.tasks.reconcile.faults.kinds import KINDS, MIX
from data_cleaning_env.tasks.reconcile.instance import build
from data_cleaning_env.tasks.reconcile.model import NothingToCertify

_DRAWS = 3
_ENOUGH_KINDS = 3
# In this share of the seeds, a blind statement may gain one kind's weight, and in the rest next to
# none. So a fault that only breaks a rule is planted at times, and not expected.
_BLIND_SHARE = 0.25
_SLACK = 0.2
# The most outcome that comes of that, in such a seed and in the rest.
_MOST_BLIND_OUTCOMES = (0.21, 0.07)
# First the faults that a blind statement gets wrong, which leave room for those that it mends.
_MIX = MIX[::-1]


class Planted(NamedTuple):
    instance: DatasetInstance
    kinds: int
    # Whether a blind statement earns little.
    is_fair: bool


def planted(fact: Fact, rows: int, rng: random.Random) -> Planted:
    """Another extract is drawn while few kinds are certified, or a blind statement would pay.

    Raises:
        NothingToCertify: If no kind can be certified in any of them.
    """
    # Kinds that need a formula or a lookup find no place without one, so others stand in for them.
    lacking = (not fact.schema.formulas) + (not any(each.copies for each in fact.schema.lookups))
    mix = (*_MIX, *[tuple(KINDS)] * lacking)
    drawn: list[Planted] = []
    for attempt in range(1, _DRAWS + 1):
        is_lenient = attempt == 1 and rng.random() < _BLIND_SHARE
        gain, most = BlindGain(_SLACK + is_lenient), _MOST_BLIND_OUTCOMES[not is_lenient]
        try:
            instance = build(extract(fact, rows, rng), rng, mix, gain.admits)
        except NothingToCertify:
            if attempt == _DRAWS and not drawn:
                raise
            continue
        start = {table.name: table.rows for table in instance.tables if table.writable}
        faults = [each.explanation for each in instance.grader.assess(start).tallies if each.items]
        drawn.append(Planted(instance, len(faults), gain.outcome(faults) <= most))
        if drawn[-1].is_fair and len(faults) >= _ENOUGH_KINDS:
            break
    return max(drawn, key=lambda each: (each.is_fair, each.kinds))
