"""Mends a table step by step, and takes only steps that no rival explains as well.

Each repair uncovers the gaps that it shared with others. What stays in doubt is left as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.checks.totals import Amounts, Group, add, closes, shows_in
from data_cleaning_env.tasks.reconcile.inference.batches import Hypothesis, undo_conversion
from data_cleaning_env.tasks.reconcile.inference.candidates import candidates, sign_changes
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet


def reconcile(evidence: Evidence, rows: Mapping[int, Row], held: Iterable[Row]) -> Worksheet:
    """The worksheet after every repair that the evidence settles. The order of rows is no input."""
    sheet = Worksheet(evidence, rows, held)
    established: set[Hypothesis] = set()
    while undo_conversion(sheet, established):
        pass
    sheet.considered += sign_changes(sheet)
    while True:
        repairs = candidates(sheet)
        sheet.considered += repairs
        if not (
            _apply_confirmed(sheet, repairs)
            or _apply_patterns(sheet, repairs)
            or undo_conversion(sheet, established)
            or _apply_last_left(sheet, repairs)
        ):
            return sheet


def _apply_confirmed(sheet: Worksheet, repairs: Sequence[Repair]) -> bool:
    """Repairs that two independent checks confirm, and that explain more than every rival."""
    options = Counter(id for repair in repairs for id in repair.ids)
    scored = []
    claims: dict[Hashable, list[int]] = defaultdict(list)
    for repair in repairs:
        closed = [
            group for group, delta in repair.effect.items() if closes(delta, sheet.gaps[group])
        ]
        if repair.effect:
            confirmed = len(closed) + repair.flagged >= 2 or len(closed) == len(repair.effect)
        else:
            # No total can speak for it, so it must be the only way to mend its row.
            confirmed = repair.flagged and options[repair.ids[0]] == 1
        if confirmed:
            figures = [(g, at) for g in closed for at, by in enumerate(repair.effect[g]) if by]
            score, claimed = len(figures) + repair.flagged, [*repair.ids, *figures]
            scored.append((repair, score, claimed))
            for each in claimed:
                claims[each].append(score)
    winners = [
        repair
        for repair, score, claimed in scored
        if all(max(claims[each]) == score and claims[each].count(score) == 1 for each in claimed)
    ]
    for repair in winners:
        sheet.apply(repair)
    return bool(winners)


def _apply_patterns(sheet: Worksheet, repairs: Sequence[Repair]) -> bool:
    """The rows of a group that, all mended in the same way and in no other, make it agree."""
    alike: dict[tuple[Group, Hashable], list[Repair]] = defaultdict(list)
    for repair in repairs:
        if repair.pattern is not None:
            for group in repair.effect:
                alike[group, repair.pattern].append(repair)
    closing: dict[Group, list[list[Repair]]] = defaultdict(list)
    for (group, _), together in alike.items():
        ids = [id for repair in together for id in repair.ids]
        joint: Amounts = add({}, [(group, repair.effect[group]) for repair in together])
        if len(set(ids)) == len(ids) and joint and closes(joint[group], sheet.gaps[group]):
            closing[group].append(together)
    chosen = {id(each): each for ways in closing.values() if len(ways) == 1 for each in ways[0]}
    return _apply_undisputed(sheet, list(chosen.values()))


def _apply_last_left(sheet: Worksheet, repairs: Sequence[Repair]) -> bool:
    """A row that is known to be wrong, and that can be mended in just one way."""
    certain = [
        repair
        for repair in repairs
        if repair.flagged
        and repair.ids
        and (len(repair.ids) == 1 or sheet.layout.unique or _is_copy(sheet, repair))
    ]
    return _apply_undisputed(sheet, certain)


def _is_copy(sheet: Worksheet, repair: Repair) -> bool:
    return len({sheet.layout.content(sheet.rows[id]) for id in repair.ids}) == 1


def _apply_undisputed(sheet: Worksheet, repairs: Sequence[Repair]) -> bool:
    options = Counter(id for repair in repairs for id in repair.ids)
    sole = [
        repair
        for repair in repairs
        if all(options[id] == 1 for id in repair.ids) and shows_in(repair.effect, sheet.gaps)
    ]
    for repair in sole:
        sheet.apply(repair)
    return bool(sole)
