"""Studies the user's tables once: their rules, and which of them can take faults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from data_cleaning_env.reading.datasets import RelatedTables
from data_cleaning_env.tasks.dataset.fact import Fact
from data_cleaning_env.tasks.dataset.finding.facts import Survey, find_fact
from data_cleaning_env.tasks.dataset.finding.keys import find_keys
from data_cleaning_env.tasks.dataset.finding.references import find_references, with_like_types
from data_cleaning_env.tasks.dataset.finding.series import Frame
from data_cleaning_env.tasks.dataset.planting import Planted, planted
from data_cleaning_env.tasks.reconcile.model import NothingToCertify
from dataops_core import seeding

USUAL_ROWS = 1_500
_FEWEST_ROWS = 10
# Each costs about as much as a reset.
_MOST_TRIED = 8
_MOST_FACTS = 3
_FEWEST_KINDS = 2
_TRIALS = 5
_MANY_KINDS = 5
_SMALLEST_SHARE = 0.1


@dataclass(frozen=True)
class Study:
    """What came of it.

    Args:
        facts: The tables that can take faults, by name.
        usual: Those that a seed draws from, which make the richest episodes.
        remarks: What was left out, a sentence each.
        refusals: Why the other tables that were tried take none.
    """

    survey: Survey
    facts: Mapping[str, Fact]
    usual: Sequence[str]
    remarks: Sequence[str]
    refusals: Sequence[str]


def study(related: RelatedTables) -> Study:
    remarks = list(related.remarks)
    frames = {table.name: Frame(table) for table in with_like_types(related.tables)}
    keys = {
        name: find_keys(each, related.primary_keys.get(name, ())) for name, each in frames.items()
    }
    survey = Survey(frames, keys, find_references(frames, keys, related.foreign_keys, remarks))
    facts, kinds, refusals = dict[str, Fact](), dict[str, int](), []
    for frame in sorted(frames.values(), key=lambda each: _rank(survey, each))[:_MOST_TRIED]:
        is_summary = any(s.table == frame.name for f in facts.values() for s in f.schema.summaries)
        if len(facts) < _MOST_FACTS and not is_summary:
            try:
                facts[frame.name], kinds[frame.name] = _tried(survey, frame, remarks)
            except NothingToCertify as error:
                refusals.append(str(error))
    return Study(survey, facts, _usual(facts, kinds), list(dict.fromkeys(remarks)), refusals)


def _tried(survey: Survey, frame: Frame, remarks: list[str]) -> tuple[Fact, int]:
    """With the number of kinds that its trial has."""
    if frame.size < _FEWEST_ROWS:
        raise NothingToCertify(f"{frame.name} has fewer than {_FEWEST_ROWS} rows.")
    if not (fact := find_fact(survey, frame.name, remarks)):
        raise NothingToCertify(f"{frame.name} refers to no other table, and none has totals of it.")
    if (kinds := trial(fact).kinds) < _FEWEST_KINDS:
        raise NothingToCertify(
            f"{frame.name} takes only one kind of fault, which is too few for an episode. It needs "
            "more numbers that totals could trace, or values that it repeats from another table."
        )
    return fact, kinds


def _usual(facts: Mapping[str, Fact], kinds: Mapping[str, int]) -> list[str]:
    """Those that take many kinds, and of them those that have the user's own totals."""
    totalled = [each for each in facts.values() if each.schema.summaries]
    rich = [each for each in facts.values() if kinds[each.schema.table] >= _MANY_KINDS]
    usual = [each for each in rich if each.schema.summaries] or rich or totalled
    usual = usual or list(facts.values())
    usual = [each for each in usual if _has_numbers(each)] or usual
    largest = max((each.size for each in usual), default=0)
    return [each.schema.table for each in usual if each.size >= _SMALLEST_SHARE * largest]


def trial(fact: Fact) -> Planted:
    """Always the same, so what succeeds at start-up can stand in for a seed that draws badly."""
    rng = seeding.stream("dataset", "trial")
    # One unlucky draw must not refuse a table whose numbers could take more kinds.
    for _ in range(_TRIALS if _has_numbers(fact) else 1):
        if (drawn := planted(fact, USUAL_ROWS, rng)).kinds >= _FEWEST_KINDS:
            break
    return drawn


def _has_numbers(fact: Fact) -> bool:
    return any(each.role == "number" for each in fact.schema.fields)


def _rank(survey: Survey, frame: Frame) -> tuple[bool, bool, bool, int]:
    """First a table of events: it has numbers, and refers to others as none does to it."""
    own = [key for key in survey.references if key.table == frame.name]
    keyed = {
        name for key in (*survey.keys[frame.name][:1], *(k.columns for k in own)) for name in key
    }
    numbers = (each for each in frame.columns.values() if each.name not in keyed)
    has_numbers = any(each.is_quantity and len(each.counts) > 1 for each in numbers)
    is_parent = any(key.parent == frame.name for key in survey.references)
    return not has_numbers, not own, is_parent, -frame.size
