"""Mends a table step by step, always with the best supported kind of step that is left.

Each repair uncovers the gaps that it shared with others. What stays in doubt is left as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, product

from data_cleaning_env.tasks.reconcile.checks.totals import Group, Vector, add, closes, shows_in
from data_cleaning_env.tasks.reconcile.inference.batches import best_conversion
from data_cleaning_env.tasks.reconcile.inference.candidates import by_gaps, candidates, strays
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.worksheet import Repair, Worksheet

# A pattern that makes fewer groups agree could be chance.
_FEWEST_GROUPS = 3
_SECOND_TRIES = 2

# The repairs in each group, by the group and their joint effect on it.
_Closing = dict[tuple[Group, Vector], list[Repair]]


def reconcile(patterns: Patterns) -> None:
    """Makes every repair in the worksheet that the evidence settles."""
    sheet, search = patterns.sheet, _Search(patterns)
    search.run()
    for _ in range(_SECOND_TRIES):
        # A gap may have closed by chance while others hid the truth. Now few others are left.
        before = dict(sheet.gaps)
        for repair in list(sheet.applied):
            groups = [*repair.effect, *(each for id in repair.ids for each, _ in sheet.entries[id])]
            if not before.keys().isdisjoint(groups):
                sheet.undo(repair)
        search.run()
        if not sheet.gaps or sheet.gaps == before:
            break


class _Search:
    def __init__(self, patterns: Patterns) -> None:
        self.patterns, self.sheet = patterns, patterns.sheet
        # Patterns that made enough groups agree to be no chance.
        self.established: set[Hashable] = set()

    def run(self) -> None:
        while (
            self._apply_patterns(established_only=True)
            or self._find_conversion()
            or self._apply_confirmed()
            or self._apply_patterns(established_only=False)
            or self._apply_confirmed(strays(self.patterns))
            or self._apply_pairs()
            or self._apply_required()
        ):
            pass

    def _find_conversion(self) -> bool:
        if found := best_conversion(self.sheet, self.patterns.conversions):
            self.patterns.conversions.append(found)
        return bool(found)

    def _apply_patterns(self, established_only: bool) -> bool:
        """The rows of a group that, all mended in the same way, make it agree."""
        sheet, alike = self.sheet, defaultdict(list)
        for repair in self.patterns.showing():
            alike[repair.pattern].append(repair)
        support = {pattern: _figures(_closing(sheet, each)) for pattern, each in alike.items()}
        before = len(sheet.applied)
        for pattern in sorted(filter(support.get, support), key=lambda each: -support[each]):
            left = (each for each in alike[pattern] if shows_in(each.effect, sheet.gaps))
            closing = _closing(sheet, filter(sheet.is_open, left))
            if len(closing) >= _FEWEST_GROUPS and len(alike[pattern]) >= _FEWEST_GROUPS:
                self.established.add(pattern)
            is_shared = any(len(together) > 1 for together in closing.values())
            if pattern in self.established or (is_shared and not established_only):
                self._apply(list(dict.fromkeys(chain.from_iterable(closing.values()))))
        return len(sheet.applied) > before

    def _apply_confirmed(self, *more: Iterable[Repair]) -> bool:
        """Repairs that two independent checks confirm, and that explain more than every rival."""
        scored = []
        claims: dict[Hashable, list[int]] = defaultdict(list)
        for repair in candidates(self.patterns, *more):
            closed = self.sheet.closed_by(repair)
            signs = repair.flagged + (repair.pattern in self.established)
            if closed and (len(closed) + signs >= 2 or len(closed) == len(repair.effect)):
                figures = [(g, at) for g in closed for at, by in enumerate(repair.effect[g]) if by]
                score, claimed = len(figures) + signs, [*repair.ids, *figures]
                scored.append((repair, score, claimed, len(closed) == len(repair.effect)))
                for each in claimed:
                    claims[each].append(score)
        winners = [
            (repair, is_whole)
            for repair, score, claimed, is_whole in scored
            if all(max(claims[c]) == score and claims[c].count(score) == 1 for c in claimed)
        ]
        # Those that leave a gap wait, since the others may close it.
        chosen = [each for each, is_whole in winners if is_whole] or [each for each, _ in winners]
        return self._apply(chosen)

    def _apply_pairs(self) -> bool:
        """Two repairs that share one group and make it agree, and each all of its other groups."""
        sheet = self.sheet
        sharing: dict[Group, dict[Vector, list[Repair]]] = defaultdict(lambda: defaultdict(list))
        for repair in candidates(self.patterns, by_gaps(self.patterns, 1), strays(self.patterns)):
            left = repair.effect.keys() - sheet.closed_by(repair)
            if len(left) == 1 < len(repair.effect):
                (group,) = left
                sharing[group][repair.effect[group]].append(repair)
        chosen: list[Repair] = []
        for group, by_delta in sharing.items():
            pairs = list(_pairs(group, sheet.gaps[group], by_delta))
            if len({frozenset(pair) for pair in pairs}) == 1:
                chosen += pairs[0]
        claimed = {each: (*each.ids, *sheet.closed_by(each)) for each in chosen}
        claims = Counter(chain.from_iterable(claimed.values()))
        return self._apply([each for each in chosen if all(claims[c] == 1 for c in claimed[each])])

    def _apply_required(self) -> bool:
        """A row that cannot stay: as others like it were mended, or else in the only way left."""
        sheet = self.sheet
        repairs = list(filter(sheet.is_open, self.patterns.required))
        showing = [each for each in repairs if shows_in(each.effect, sheet.gaps)]
        usual = [
            each
            for each in repairs
            if each.pattern in self.established and each.effect.keys() & sheet.gaps.keys()
        ]
        unseen = [each for each in repairs if not each.effect]
        return any(self._apply(_undisputed(each)) for each in (usual, showing, unseen))

    def _apply(self, repairs: Sequence[Repair]) -> bool:
        for repair in repairs:
            self.sheet.apply(repair)
        return bool(repairs)


def _undisputed(repairs: Sequence[Repair]) -> list[Repair]:
    options = Counter(id for repair in repairs for id in repair.ids)
    return [each for each in repairs if all(options[id] == 1 for id in each.ids)]


def _closing(sheet: Worksheet, repairs: Iterable[Repair]) -> _Closing:
    """The groups that these repairs together make agree."""
    groups = defaultdict(list)
    for repair in _undisputed(list(repairs)):
        for group in repair.effect:
            groups[group].append(repair)
    return {
        (group, joint): together
        for group, together in groups.items()
        for joint in add({}, [(group, each.effect[group]) for each in together]).values()
        if closes(joint, sheet.gaps.get(group))
    }


def _figures(closing: _Closing) -> int:
    return sum(len(joint) - joint.count(0) for _, joint in closing)


def _pairs(
    group: Group, gap: Vector, by_delta: Mapping[Vector, Sequence[Repair]]
) -> Iterator[tuple[Repair, Repair]]:
    """Those that share no other group, and together close all that either moves in this one."""
    for (delta, firsts), (other, seconds) in product(by_delta.items(), repeat=2):
        if all(a + b == size for a, b, size in zip(delta, other, gap, strict=True) if a or b):
            for first, second in product(firsts, seconds):
                if first.effect.keys() & second.effect.keys() == {group}:
                    yield first, second
