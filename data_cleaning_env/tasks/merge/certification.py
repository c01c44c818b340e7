"""Decides whether the visible tables settle what a row is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from data_cleaning_env.tasks.merge.bitsets import members
from data_cleaning_env.tasks.merge.blocking import Blocking
from data_cleaning_env.tasks.merge.evidence import (
    COPY_GAP,
    FAR,
    MARGIN,
    NEUTRAL,
    Fit,
    Precision,
    Record,
    compare_names,
    fit,
)

# A row that might be any of more things than this is not worth the search.
_MOST_CANDIDATES = 40


class Certifier:
    """A link to the lead source rests on the lead's row alone, so no other row can undo it.

    Args:
        truths: Each thing's true name and figures. They only ever strengthen a rival, since some
            other source may show them.
        lead: The lead source's record of each thing that it lists.
        precisions: One for each column.
        optional: The words that any source leaves out.
    """

    def __init__(
        self,
        truths: Sequence[Record],
        lead: Mapping[int, Record],
        precisions: Sequence[Precision],
        optional: frozenset[str],
    ) -> None:
        self._truths, self._lead, self._precisions = truths, lead, precisions
        self._things = Blocking(precisions, truths, optional, is_full=True)
        for thing, truth in enumerate(truths):
            self._things.add(lead.get(thing, truth))
        # The rows so far of things that the lead lacks.
        self._new_rows = Blocking(precisions, truths, optional, is_full=False)
        self._owners: list[int] = []
        self._rows_of: dict[int, list[Record]] = defaultdict(list)

    def has_rival(self, row: Record, thing: int) -> bool | None:
        """Whether the row also fits another thing, less well. None if it is not settled."""
        if thing in self._lead:
            return self._link_has_rival(row, thing)
        return False if self._is_surely_new(row, thing) else None

    def accept(self, row: Record, thing: int) -> None:
        """Later rows of things that the lead lacks must be told from this one, or tied to it."""
        if thing not in self._lead:
            self._new_rows.add(row)
            self._owners.append(thing)
            self._rows_of[thing].append(row)

    def _link_has_rival(self, row: Record, thing: int) -> bool | None:
        own = fit(row, self._lead[thing], self._precisions)
        if own is None or own.extra:
            return None
        # The lost words could be those of a twin that no other source lists.
        is_mostly_lost = not row.is_cut and own.lacking > len(row.words)
        if own.agreement < (2 * MARGIN if is_mostly_lost else MARGIN if own.lacking else 0):
            return None
        candidates = self._things.candidates(row) & ~(1 << thing)
        if candidates.bit_count() > _MOST_CANDIDATES:
            return None
        has_rival = False
        for other in members(candidates):
            rival = fit(row, self._things.records[other], self._precisions)
            if rival is None or (best := self._best_costs(row, other)).count(FAR) > 1:
                continue
            is_ahead = (
                FAR in best
                or own.name_cost < rival.name_cost
                or self._is_ahead(row, own, thing, other, best)
            )
            if not (is_ahead and own.beats(rival._replace(figure_costs=best))):
                return None
            has_rival = True
        return has_rival

    def _best_costs(self, row: Record, other: int) -> tuple[int, ...]:
        """A rival has the benefit of each doubt: a near copy, and a figure that the lead lacks."""
        truths, shown = self._truths[other].figures, self._things.records[other].figures
        costs = []
        for at, precision in enumerate(self._precisions):
            cost = precision.cost(row.figures[at], truths[at], copy=2 * COPY_GAP)
            costs.append(cost if shown[at] else min(cost, NEUTRAL))
        return tuple(costs)

    def _is_ahead(self, row: Record, own: Fit, thing: int, other: int, best: Sequence[int]) -> bool:
        """One exact copy is not enough against a rival that is closer in two other figures."""
        if sum(own.figure_costs) + 2 * MARGIN <= sum(best):
            return True
        figures = zip(
            row.figures, self._lead[thing].figures, self._things.records[other].figures, strict=True
        )
        closer = [
            mine
            for mine, ours, theirs in figures
            if mine and theirs
            if not ours or abs(mine.value - theirs.value) < abs(mine.value - ours.value)
        ]
        return len(closer) < 2

    def _is_surely_new(self, row: Record, thing: int) -> bool:
        # A word that is mangled past reading would only seem to contradict its rivals.
        if not row.words or compare_names(row, self._truths[thing])[0]:
            return False
        for earlier in self._rows_of[thing]:
            for one, other in ((row, earlier), (earlier, row)):
                pair = fit(one, other, self._precisions)
                if pair is None or FAR in pair.figure_costs:
                    return False
                if (pair.extra or pair.lacking) and pair.agreement < MARGIN:
                    return False
        things = members(self._things.candidates(row) & ~(1 << thing))
        if any(fit(row, self._things.records[other], self._precisions) for other in things):
            return False
        return not any(
            fit(row, self._new_rows.records[at], self._precisions)
            or fit(self._new_rows.records[at], row, self._precisions)
            for at in members(self._new_rows.candidates(row))
            if self._owners[at] != thing
        )
