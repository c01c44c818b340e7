"""Draws a starter's table from a seed, or loads its worked example."""

import json
from functools import cache
from importlib.resources import files
from random import Random

from data_cleaning_env.records.instance import CellError, Instance
from data_cleaning_env.tasks.starters import corruptions
from data_cleaning_env.tasks.starters.people import COLUMNS, people
from data_cleaning_env.tasks.starters.recipes import StarterRecipe
from dataops_core.task import Setup

# A record has at most one error among these, so the other two always imply the third.
_PLACE_COLUMNS = ("city", "state", "zip_code")
_DUPLICATE_VARIATIONS = (
    corruptions.DATE_FORMAT,
    corruptions.PHONE_FORMAT,
    corruptions.EMAIL_CASE,
    corruptions.COMPANY_TYPO,
)
_NAME = COLUMNS.index("name")

# A record's values, and the errors among them by column.
_Record = tuple[list[str], dict[int, CellError]]


def generate(recipe: StarterRecipe, setup: Setup) -> Instance:
    if setup.seed is None:
        records, duplicates = _worked_example(recipe.id)
    else:
        rng = setup.rng("table")
        records = _corrupted(rng, recipe, people(rng, recipe.people))
        duplicates = _insert_duplicates(rng, records, recipe.duplicates)
    return Instance(
        columns=COLUMNS,
        rows=[row for row, _ in records],
        errors={
            (position, column): error
            for position, (_, errors) in enumerate(records)
            for column, error in errors.items()
        },
        description=recipe.description,
        dictionary=recipe.rules,
        duplicates=duplicates,
    )


def _corrupted(rng: Random, recipe: StarterRecipe, rows: list[list[str]]) -> list[_Record]:
    records: list[_Record] = [(row, {}) for row in rows]
    untouched: dict[str, list[_Record]] = {}
    for each, count in recipe.errors.items():
        part = "place" if each.column in _PLACE_COLUMNS else each.column
        if part not in untouched:
            untouched[part] = rng.sample(records, len(records))
        column = COLUMNS.index(each.column)
        for _ in range(count):
            row, errors = untouched[part].pop()
            errors[column] = CellError(row[column] if each.recoverable else "", each.kind)
            row[column] = each.corrupt(rng, row[column])
    return records


def _insert_duplicates(rng: Random, records: list[_Record], count: int) -> list[tuple[int, int]]:
    """The copies' places are drawn first and evenly, or they would gather at the table's end."""
    while True:
        places = sorted(rng.sample(range(1, len(records) + count), count))
        if all(place > 2 * earlier for earlier, place in enumerate(places)):
            break
    pairs: list[tuple[int, int]] = []
    for place in places:
        paired = {position for pair in pairs for position in pair}
        original = rng.choice([position for position in range(place) if position not in paired])
        records.insert(place, (_varied(rng, records[original]), {}))
        pairs.append((original, place))
    return pairs


def _varied(rng: Random, record: _Record) -> list[str]:
    """A value that is beyond recovery is copied as it is, so that it stays so."""
    row, errors = record
    copy = list(row)
    for column, error in errors.items():
        copy[column] = error.truth or row[column]
    copy[_NAME] = corruptions.name_variant(rng, row[_NAME])
    for each in rng.sample(_DUPLICATE_VARIATIONS, 3):
        column = COLUMNS.index(each.column)
        if column not in errors or errors[column].truth:
            copy[column] = each.corrupt(rng, copy[column])
    return copy


@cache
def _worked_example(task_id: str) -> tuple[list[_Record], list[tuple[int, int]]]:
    """In the file, a wrong cell is [value, truth, kind], and a duplicate names its original."""
    text = (files(__package__) / "examples" / f"{task_id}.jsonl").read_text(encoding="utf-8")
    records: list[_Record] = []
    duplicates = []
    for position, entry in enumerate(map(json.loads, text.splitlines())):
        cells = [entry[column] for column in COLUMNS]
        errors = {at: CellError(*cell[1:]) for at, cell in enumerate(cells) if type(cell) is list}
        records.append(([cell[0] if type(cell) is list else cell for cell in cells], errors))
        if "duplicate_of" in entry:
            duplicates.append((entry["duplicate_of"] - 1, position))
    return records, duplicates
