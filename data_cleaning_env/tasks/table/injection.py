"""Turns a user's clean table into endless tasks, by corrupting it in ways that can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from data_cleaning_env.records.instance import Generate, Instance, Row
from data_cleaning_env.tasks.generated.dictionary import Dictionary
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.options import (
    CORRUPTIONS_V1,
    HELD_OUT_CORRUPTIONS_V1,
    CorruptionOptions,
)
from data_cleaning_env.tasks.generated.planting import CorruptionPlan, columns_for, corrupt
from data_cleaning_env.tasks.table.inference import infer_dictionary
from dataops_core import seeding
from dataops_core.errors import UsageError, listed
from dataops_core.task import Setup

_KINDS = 8
_ERROR_RATE = 0.04
# A duplicate takes the place of one of the user's rows, so it is planted only when asked for.
_USUAL = tuple(name for name in CORRUPTIONS_V1 if name != "duplicate")
# What a brief has room for, and how much of that the user's notes may take from our part.
_DICTIONARY_CHARS = 7_000
_NOTES_CHARS = 3_500
_DESCRIPTION = "Make this table agree with its data dictionary, and leave what is right alone."


class InjectionOptions(CorruptionOptions):
    """The reset options of a user's clean table."""


def injector(columns: Sequence[str], rows: Sequence[Row], notes: str = "") -> Generate:
    """Study the table once. It is refused if no corruption in it could be recovered."""
    table = {name: [row[place] for row in rows] for place, name in enumerate(columns)}
    dictionary = infer_dictionary(table, _DICTIONARY_CHARS - min(len(notes), _NOTES_CHARS))
    try:
        corrupt(
            dictionary, lambda: table, CorruptionPlan((), _USUAL, 1, 0), seeding.stream("trial")
        )
    except UsageError:
        raise UsageError(
            "No column of this table has a rule that would let dirt be found and undone. Give a "
            "table with more rows or columns, or a pair: NAME=DIRTY,CLEAN."
        ) from None
    return _Injector(table, dictionary, notes.strip())


@dataclass(frozen=True)
class _Injector:
    table: ColumnValues
    dictionary: Dictionary
    notes: str

    def __call__(self, setup: Setup) -> Instance:
        plan = self._plan(setup)
        draft = corrupt(self.dictionary, lambda: self.table, plan, setup.rng("dirt"))
        notes = self.notes and f"\nNotes from the table's owner:\n{self.notes}"
        return draft.instance(_DESCRIPTION, self.dictionary.render() + notes)

    def _plan(self, setup: Setup) -> CorruptionPlan:
        options = setup.options_as(InjectionOptions)
        rate = options.error_rate or _ERROR_RATE
        if not options.corruptions:
            return CorruptionPlan((), _USUAL, _KINDS, rate)
        asked = setup.pool(
            "corruptions", options.corruptions, CORRUPTIONS_V1, HELD_OUT_CORRUPTIONS_V1
        )
        if not any(columns_for(name, self.dictionary) for name in asked):
            fitting = (name for name in CORRUPTIONS_V1 if columns_for(name, self.dictionary))
            raise UsageError(
                f"This table has no column for {listed(asked)}. Valid: {listed(fitting)}."
            )
        return CorruptionPlan(asked, (), len(asked), rate)
