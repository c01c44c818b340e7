"""The data dictionary: a schema's rules as the tables' listings state them, and read back.

Certification and the solver work from what is read back, so they use no rule that is not shown.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from data_cleaning_env.records.dataset import ID, Column, DataTable
from data_cleaning_env.tasks.reconcile.model import (
    Dependency,
    Field,
    Formula,
    Lookup,
    Schema,
    Summary,
)
from dataops_core.engines.quoting import quote_name

_NAME = r'(?:"(?:[^"]|"")*"|\w+)'
_PAIR = rf"({_NAME})(?: = ({_NAME}))?"
_LIST = rf"{_NAME}(?: = {_NAME})?(?:, {_NAME}(?: = {_NAME})?)*"

_CLOCK = "hhmm, midnight is 0"
_DATE = "the row's day"
_FEED = "who sent the row"
_BATCH = "loaded in batches"
_COUNT = "number of rows"
_HELD = "Rows that the loader set aside, rightly or not. The totals count only true rows."


def fact_table(schema: Schema) -> DataTable:
    """With no rows yet."""
    sentences = [schema.description]
    if schema.key:
        rule = "Two sound rows may share" if schema.key_repeats else "No two rows should share"
        sentences.append(f"{rule} {_written(schema.key)}.")
    columns = [
        Column(each.name, each.type, "; ".join(_notes(schema, each))) for each in schema.fields
    ]
    return DataTable(schema.table, (ID, *columns), (), True, " ".join(sentences).strip())


def held_table(schema: Schema, name: str) -> DataTable:
    """With no rows yet."""
    columns = tuple(Column(each.name, each.type) for each in schema.fields)
    return DataTable(name, columns, (), description=_HELD)


def described(schema: Schema, table: DataTable) -> DataTable:
    """A read-only table, with what it says of the fact table added to its listing."""
    sentences, notes = [table.description], dict[str, str]()
    for lookup in (each for each in schema.lookups if each.table == table.name):
        sentence = f"Join on {_paired(lookup.on)}"
        if lookup.valid:
            sentence += " and the day from {} to {} inclusive".format(*map(_name, lookup.valid))
        if lookup.copies:
            sentence += f"; it gives {_paired(lookup.copies)}"
        sentences.append(f"{sentence}.")
    for summary in (each for each in schema.summaries if each.table == table.name):
        sentences.append(f"Totals by {_paired(summary.by)}." if summary.by else "Grand totals.")
        notes |= {theirs: f"sum of {_name(ours)}" for ours, theirs in summary.sums.items()}
        notes |= {summary.count: _COUNT} if summary.count else {}
    columns = tuple(each._replace(note=notes.get(each.name, each.note)) for each in table.columns)
    return replace(table, columns=columns, description=" ".join(sentences).strip())


def _notes(schema: Schema, field: Field) -> Iterator[str]:
    if field.note:
        yield field.note
    if field.role == "clock":
        yield _CLOCK
    if field.role == "number" and field.type == "REAL":
        yield f"decimal places: {field.decimals}"
    marks: Sequence[tuple[str, Sequence[str | None]]] = (
        (_DATE, [schema.date]),
        (_FEED, [schema.feed]),
        (_BATCH, schema.batches),
    )
    yield from (mark for mark, names in marks if field.name in names)
    for formula in schema.formulas:
        if formula.target == field.name:
            yield f"equals {_name(formula.left)} {formula.operator} {_name(formula.right)}"
    for dependency in schema.dependencies:
        if dependency.column == field.name:
            yield f"as a rule the same for each {_written(dependency.on)}"


def read_schema(tables: Sequence[DataTable]) -> Schema:
    """The rules that these listings state. It reads no rows."""
    fact = next(table for table in tables if table.writable)
    others = [table for table in tables if not table.writable]
    columns = fact.columns[1:]
    formulas = tuple(
        Formula(column.name, _plain(left), operator, _plain(right))
        for column in columns
        for left, operator, right in _noted(column, f"equals ({_NAME}) ([-+*]) ({_NAME})")
    )
    summaries = tuple(summary for table in others for summary in _summaries(table))
    numbers = {name for each in formulas for name in (each.target, each.left, each.right)}
    numbers.update(name for each in summaries for name in each.sums)
    key = re.search(
        rf"(Two sound rows may|No two rows should) share ({_LIST})\.$", fact.description
    )

    def marked(mark: str) -> tuple[str, ...]:
        return tuple(column.name for column in columns if _noted(column, mark))

    return Schema(
        table=fact.name,
        fields=tuple(_field(column, column.name in numbers) for column in columns),
        key=tuple(_pairs(key[2])) if key else (),
        key_repeats=bool(key and key[1].startswith("Two")),
        feed=next(iter(marked(_FEED)), None),
        date=next(iter(marked(_DATE)), None),
        batches=marked(_BATCH),
        formulas=formulas,
        lookups=tuple(lookup for table in others for lookup in _lookups(table)),
        dependencies=tuple(
            Dependency(tuple(_pairs(on)), column.name)
            for column in columns
            for on in _noted(column, f"as a rule the same for each ({_LIST})")
        ),
        summaries=summaries,
        held=next((table.name for table in others if table.description == _HELD), None),
    )


def _field(column: Column, is_number: bool) -> Field:
    if _noted(column, _CLOCK):
        return Field(column.name, column.type, "clock")
    if decimals := _noted(column, r"decimal places: (\d+)"):
        return Field(column.name, column.type, "number", int(decimals[-1]))
    return Field(column.name, column.type, "number" if is_number else "label")


def _lookups(table: DataTable) -> Iterator[Lookup]:
    dates = f" and the day from ({_NAME}) to ({_NAME}) inclusive"
    pattern = rf"Join on ({_LIST})(?:{dates})?(?:; it gives ({_LIST}))?\."
    for on, first, last, copies in re.findall(pattern, table.description):
        valid = (_plain(first), _plain(last)) if first else None
        yield Lookup(table.name, _pairs(on), _pairs(copies), valid)


def _summaries(table: DataTable) -> Iterator[Summary]:
    for by in re.findall(rf"(?:Totals by ({_LIST})|Grand totals)\.$", table.description):
        sums = {
            _plain(ours): column.name
            for column in table.columns
            for ours in _noted(column, f"sum of ({_NAME})")
        }
        count = next((column.name for column in table.columns if column.note == _COUNT), None)
        yield Summary(table.name, _pairs(by), sums, count)


def _noted(column: Column, pattern: str) -> list[Any]:
    return re.findall(f"(?:^|; ){pattern}(?=; |$)", column.note)


def _name(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else quote_name(name)


def _plain(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def _written(names: Iterable[str]) -> str:
    return ", ".join(map(_name, names))


def _paired(names: Mapping[str, str]) -> str:
    return ", ".join(
        _name(ours) if ours == theirs else f"{_name(ours)} = {_name(theirs)}"
        for ours, theirs in names.items()
    )


def _pairs(text: str) -> dict[str, str]:
    return {_plain(ours): _plain(theirs or ours) for ours, theirs in re.findall(_PAIR, text)}
