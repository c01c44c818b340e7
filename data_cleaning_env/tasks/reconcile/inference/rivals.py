"""Looks for other sets of repairs that would balance the same totals."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from data_cleaning_env.tasks.reconcile.checks.layout import differing
from data_cleaning_env.tasks.reconcile.checks.totals import Amounts, add
from data_cleaning_env.tasks.reconcile.inference.candidates import by_gaps, candidates
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.swaps import Swap, in_doubt
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair


def disputed(patterns: Patterns, by_rule: Sequence[Repair], lone: Sequence[Repair]) -> set[Repair]:
    """The true repairs that have a rival. It leaves the worksheet with none made.

    Args:
        patterns: Of a worksheet in any state.
        by_rule: Those of faults that follow one rule. An exception to the rule would be one more
            cause, so their only rivals are other ways to mend the same rows to the same totals.
        lone: The others, each a cause of its own. Any other row may be the one at fault.
    """
    sheet = patterns.sheet
    for repair in list(sheet.applied):
        sheet.undo(repair)
    offered = defaultdict(list)
    for repair in patterns.offered:
        offered[frozenset(repair.ids)].append(repair)
    doubted = {
        repair
        for repair in (*by_rule, *lone)
        for other in (*offered[frozenset(repair.ids)], *_same_cells(patterns, repair))
        if other.effect == repair.effect and sheet.identity(other) != sheet.identity(repair)
    }
    for repair in by_rule:
        sheet.apply(repair)
    others = candidates(patterns, by_gaps(patterns, 1))
    for repair in lone:
        sheet.apply(repair)
    # Two faults in one group hide each other's rivals.
    faults_in = Counter(group for repair in lone for group in repair.effect)
    for repair in lone:
        if any(faults_in[group] > 1 for group in repair.effect):
            sheet.undo(repair)
            others += candidates(patterns)
            sheet.apply(repair)
    for repair in (*by_rule, *lone):
        sheet.undo(repair)
    return doubted | _interchangeable(patterns, lone, others)


def _same_cells(patterns: Patterns, repair: Repair) -> Iterator[Repair]:
    """Those that give a counted or summed column its true value, and mend the rest otherwise."""
    if len(repair.ids) == 1 and repair.row is not None:
        sheet, (id,) = patterns.sheet, repair.ids
        for at in differing(sheet.start[id], repair.row):
            if at in sheet.totals.slots or any(at in by for by in sheet.totals.by):
                yield from patterns.edits(id, at, repair.row[at])


def _interchangeable(
    patterns: Patterns, true: Sequence[Repair], others: Sequence[Repair]
) -> set[Repair]:
    """The true repairs that some of the others could stand in for, alone or together."""
    sheet = patterns.sheet
    required = {id for each in patterns.required for id in each.ids}
    owners = {id: repair for repair in true for id in repair.ids}
    swaps = [
        Swap(each, _figures(add({}, each.effect.items(), -1)), -1)
        for each in true
        if required.isdisjoint(each.ids)
    ]
    rivals = {sheet.identity(each): each for each in others}
    for repair in true:
        rivals.pop(sheet.identity(repair), None)
    for rival in rivals.values():
        replaced = list(dict.fromkeys(owners[id] for id in rival.ids if id in owners))
        if any(id in required and id not in rival.ids for each in replaced for id in each.ids):
            continue
        effect = dict(rival.effect)
        for each in replaced:
            add(effect, each.effect.items(), -1)
        swaps.append(Swap([*replaced, rival][0], _figures(effect), 1 - len(replaced)))
    return set(in_doubt(swaps, true))


def _figures(effect: Amounts) -> dict[Hashable, int]:
    return {(group, at): by for group, delta in effect.items() for at, by in enumerate(delta) if by}
