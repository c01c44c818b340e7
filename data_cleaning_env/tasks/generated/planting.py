"""Chooses the kinds of dirt for a table, and shares the errors out among them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from data_cleaning_env.tasks.generated.corruption import Corruption, Stage
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.discovery import corruptions
from data_cleaning_env.tasks.generated.draft import Draft, Table
from dataops_core.errors import UsageError, listed

# One kind in one column leaves most of it right, so that a profile shows what is normal.
_MOST_OF_A_COLUMN = 0.4
# More kinds are added while the errors are below this share of those wanted.
_CLOSE_ENOUGH = 0.75
# A small table may have no accent to garble or zero to lose. Others are drawn, up to this many
# cells in all.
_CELLS_TO_TRY = 30_000


@dataclass(frozen=True)
class Recipe:
    # Each of these is planted, wherever the table can show it.
    required: Sequence[str]
    # These make up the number.
    spare: Sequence[str]
    kinds: int
    error_rate: float


def columns_for(name: str, dictionary: Dictionary) -> list[Column]:
    kind = corruptions()[name]
    return [c for c in dictionary.columns if not c.source and kind.fits(c, dictionary)]


def spoil(
    dictionary: Dictionary, make: Callable[[], Table], recipe: Recipe, rng: random.Random
) -> Draft:
    """A table with at least one error, and with as many of the required kinds as can be had."""
    wanted = [name for name in recipe.required if columns_for(name, dictionary)]
    best: _Planter | None = None
    cells_tried = 0
    while cells_tried < _CELLS_TO_TRY:
        planter = _Planter(Draft(dictionary, make(), rng), recipe)
        planter.plant(wanted)
        if best is None or len(planter.planted) > len(best.planted):
            best = planter
        if planter.planted and set(wanted) <= set(planter.planted):
            return planter.draft
        cells_tried += max(100, planter.cells)
    if best is None or not best.planted:
        raise UsageError(
            f"This table cannot show {listed(recipe.required) or 'any dirt'} in a way that can be "
            "recovered. Ask for more rows or other corruptions."
        )
    return best.draft


class _Planter:
    def __init__(self, draft: Draft, recipe: Recipe) -> None:
        self.draft, self._recipe = draft, recipe
        self.planted: list[str] = []
        self.cells = draft.size * len(draft.dictionary.columns)
        self._target = max(1, round(recipe.error_rate * self.cells))
        self._kinds = min(recipe.kinds, self._target)

    def plant(self, required: list[str]) -> None:
        chosen, reserve = self._choose([corruptions()[name] for name in required])
        for done, kind in enumerate(sorted(chosen, key=lambda kind: kind.stage)):
            self._plant(kind, self._owed // (len(chosen) - done))
        for kind in reserve:
            lacking = self._kinds - len(self.planted)
            falls_short = self._owed > (1 - _CLOSE_ENOUGH) * self._target
            if lacking > 0 or (falls_short and not kind.surface):
                self._plant(kind, self._owed // max(lacking, 1))

    def _choose(self, required: list[Corruption]) -> tuple[list[Corruption], list[Corruption]]:
        """The kinds to plant, and those to fall back on. A third at most are mere formats."""
        draft = self.draft
        spare = [
            corruptions()[name]
            for name in draft.rng.sample(self._recipe.spare, len(self._recipe.spare))
            if columns_for(name, draft.dictionary)
        ]
        # A whole source system would swamp a low error rate.
        if 2 * min(map(len, draft.sources), default=0) > self._target:
            spare = [kind for kind in spare if kind.stage is not Stage.SOURCES]
        surface = [kind for kind in spare if kind.surface]
        deep = [kind for kind in spare if not kind.surface]
        room = max(0, self._kinds - len(required))
        ordered = surface[: room // 3] + deep + surface[room // 3 :]
        chosen = required + ordered[:room]
        draft.rng.shuffle(chosen)
        return chosen, [kind for kind in ordered[room:] if kind.stage is not Stage.ROWS]

    def _plant(self, kind: Corruption, quota: int) -> None:
        draft = self.draft
        columns = columns_for(kind.name, draft.dictionary)
        most = max(1, int(draft.size * _MOST_OF_A_COLUMN))
        quota, before = max(1, quota), self._owed
        for column in draft.rng.sample(columns, len(columns)):
            kind.plant(draft, column, min(most, quota - (before - self._owed)))
            if before - self._owed >= _CLOSE_ENOUGH * quota:
                break
        if self._owed < before:
            self.planted.append(kind.name)

    @property
    def _owed(self) -> int:
        return self._target - len(self.draft.errors) - len(self.draft.originals)
