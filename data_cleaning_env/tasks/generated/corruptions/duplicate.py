from data_cleaning_env.tasks.generated.corruption import Corruption, Stage
from data_cleaning_env.tasks.generated.corruptions import code_format, letter_case
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.draft import Draft
from data_cleaning_env.tasks.generated.forms import Text
from data_cleaning_env.tasks.generated.typos import mistyped
from data_cleaning_env.tasks.generated.words import NICKNAMES

# A table that is mostly repeats would be another task, and a blind guess would find them.
_MAX_OF_ROWS = 0.1
_ROWS_A_QUOTA = 2


class Duplicate(Corruption):
    """Something was entered again, under a nickname, with a typo or in another format."""

    repair = "Mend the key columns, then keep the first of the rows that share a key."
    stage = Stage.ROWS

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        return dictionary.key[:1] == (column.name,)

    def plant(self, draft: Draft, column: Column, quota: int) -> None:
        count = min(max(1, quota // _ROWS_A_QUOTA), int(draft.size * _MAX_OF_ROWS))
        rows = draft.rng.sample(range(draft.size), 2 * count)
        columns = draft.dictionary.columns
        own = {each.name for each in columns if each.surrogate or each.source}
        for pair in zip(rows[:count], rows[count:], strict=True):
            first, again = sorted(pair)
            draft.originals[again] = first
            for name, values in draft.values.items():
                if name not in own:
                    values[again] = values[first]
            self._vary(draft, again, [each for each in columns if each.name not in own])

    def _vary(self, draft: Draft, row: int, columns: list[Column]) -> None:
        rng = draft.rng
        for variation in rng.sample(_VARIATIONS, 2):
            for column in rng.sample(columns, len(columns)):
                value = draft.values[column.name][row]
                varied = variation(value, column, draft)
                if varied != value and draft.is_free(row, column.name):
                    draft.corrupt(self.name, row, column.name, varied)
                    break


def _is_loose_text(column: Column, dictionary: Dictionary) -> bool:
    """Whether another spelling here disturbs no key and no group."""
    tied = {*dictionary.key, *(each.follows for each in dictionary.columns)}
    return isinstance(column.form, Text) and not column.follows and column.name not in tied


def _nickname(value: str, column: Column, draft: Draft) -> str:
    first, space, rest = value.partition(" ")
    if first in NICKNAMES and _is_loose_text(column, draft.dictionary):
        return NICKNAMES[first] + space + rest
    return value


def _typo(value: str, column: Column, draft: Draft) -> str:
    return mistyped(value, draft.rng) if _is_loose_text(column, draft.dictionary) else value


def _format(value: str, column: Column, draft: Draft) -> str:
    for corruption in (code_format.CORRUPTION, letter_case.CORRUPTION):
        if value and corruption.fits(column, draft.dictionary):
            return corruption.rewriter(column, draft.rng)(value)
    return value


_VARIATIONS = (_nickname, _typo, _format)


CORRUPTION = Duplicate()
