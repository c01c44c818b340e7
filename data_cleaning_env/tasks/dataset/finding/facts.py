"""Puts together all that is found about one table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from data_cleaning_env.reading.sqlite_file import ForeignKey
from data_cleaning_env.records.dataset import DataRow, DataTable
from data_cleaning_env.tasks.dataset.fact import Fact, used_columns
from data_cleaning_env.tasks.dataset.finding import lookups
from data_cleaning_env.tasks.dataset.finding.draft import Draft
from data_cleaning_env.tasks.dataset.finding.fields import number_field
from data_cleaning_env.tasks.dataset.finding.formulas import add_formulas, find_dependencies
from data_cleaning_env.tasks.dataset.finding.keys import Key
from data_cleaning_env.tasks.dataset.finding.series import Frame, places_by, words
from data_cleaning_env.tasks.dataset.finding.summaries import find_summary
from data_cleaning_env.tasks.reconcile.model import Field, Schema, Summary

# A brief lists every table and column, and an agent spends an action to read a table.
MOST_COLUMNS = 40
_MOST_JOINS = 8
_MOST_SUMMARIES = 4
_MOST_TABLES = 12
# The mean size of the groups that an extract takes whole.
_GROUP_ROWS = (1.5, 150)
_TOTALS = frozenset({"total", "subtotal", "amount", "sum", "count", "balance"})


@dataclass(frozen=True)
class Survey:
    """All the tables by name, with their keys and references."""

    frames: Mapping[str, Frame]
    keys: Mapping[str, Sequence[Key]]
    references: Sequence[ForeignKey]


def find_fact(survey: Survey, name: str, remarks: list[str]) -> Fact | None:
    """None if no other table bears on this one."""
    draft = _joined(survey, name)
    add_formulas(draft)
    summaries, odd = _summaries(survey, draft, remarks)
    if not draft.joins and not summaries:
        return None
    keys = [tuple(draft.names[column] for column in key) for key in survey.keys[name]]
    # With no key, two rows for the same things are suspect, and may still both be sound.
    key = keys[0] if keys else tuple(each for each in draft.columns if each in draft.referring)
    key = key if keys or len(key) > 1 else ()
    fields = _fields(draft, key, summaries, remarks)
    names = [each.name for each in fields]
    schema = Schema(
        table=name,
        fields=fields,
        key=key,
        key_repeats=bool(key) and not keys,
        date=draft.date,
        formulas=tuple(draft.formulas),
        lookups=tuple(join.lookup for join in draft.joins),
        dependencies=tuple(
            each for each in find_dependencies(draft) if {each.column, *each.on} <= set(names)
        ),
        summaries=tuple(summaries),
    )
    by, header = _grouping(survey, draft, summaries)
    tables, links = _shown(survey, draft, schema, remarks)
    groups = _groups(draft, names, by, odd)
    return Fact(
        schema=schema, groups=groups, header=header, tables=tables, links=links, added=draft.added
    )


def _joined(survey: Survey, name: str) -> Draft:
    draft = Draft(survey.frames[name])
    for key in [each for each in survey.references if each.table == name][:_MOST_JOINS]:
        lookups.add_reference(draft, key, survey.frames[key.parent])
    lookups.add_copies(draft)
    single = {name for join in draft.joins if len(join.lookup.on) == 1 for name in join.lookup.on}
    # Two tables of events about the same things are no more than that to each other.
    draft.joins = [
        join
        for join in draft.joins
        if join.lookup.copies or len(join.lookup.on) == 1 or not single.issuperset(join.lookup.on)
    ]
    lookups.add_date(draft)
    for other in survey.frames.values():
        taken = [name, *(join.parent.name for join in draft.joins)]
        refers_here = any(k.table == other.name and k.parent == name for k in survey.references)
        if other.name not in taken and not refers_here and len(draft.joins) < _MOST_JOINS:
            lookups.add_dated_mapping(draft, other)
    return draft


def _summaries(survey: Survey, draft: Draft, remarks: list[str]) -> tuple[list[Summary], set[int]]:
    """With the fact rows that no episode can have, since a total of theirs is off."""
    summaries, odd = list[Summary](), set[int]()
    for other in survey.frames.values():
        if other.name == draft.name or len(summaries) == _MOST_SUMMARIES:
            continue
        if found := find_summary(draft, other, survey.keys[other.name], survey.references, remarks):
            summary, off = found
            summaries.append(summary)
            odd |= off
            if off:
                remarks.append(f"{len(off):,} rows of {draft.name} do not add up to {other.name}.")
    return summaries, odd


def _fields(
    draft: Draft, key: Key, summaries: Sequence[Summary], remarks: list[str]
) -> tuple[Field, ...]:
    numbers = {name for each in draft.formulas for name in (each.target, each.left, each.right)}
    numbers.update(name for each in summaries for name in each.sums)
    grouped = {name for each in summaries for name in each.by}
    used = {*key, *numbers, *grouped, *draft.referring, *draft.copies, draft.date}
    numbers.update(each.name for each in draft.quantities if each.name not in {*key, *grouped})
    return tuple(
        number_field(draft.columns[name])
        if name in numbers
        else Field(name, draft.columns[name].type, "date" if name == draft.date else "label")
        for name in _kept(draft.name, list(draft.columns), used, remarks)
    )


def _kept(
    table: str, names: Sequence[str], used: Collection[str | None], remarks: list[str]
) -> list[str]:
    others = [name for name in names if name not in used]
    dropped = set(others[max(0, MOST_COLUMNS - len(names) + len(others)) :])
    if dropped:
        remarks.append(
            f"{table} is shown without its last {len(dropped)} columns that no rule has."
        )
    return [name for name in names if name not in dropped]


def _grouping(survey: Survey, draft: Draft, summaries: Sequence[Summary]) -> tuple[Key, str | None]:
    """The columns of the groups that are kept whole, and a table that may hold totals of them."""
    least, most = _GROUP_ROWS

    def mean_size(by: Collection[str]) -> float:
        return draft.size / len(set(zip(*(draft.columns[each].values for each in by), strict=True)))

    for summary in sorted(summaries, key=lambda each: mean_size(each.by)):
        if mean_size(summary.by) <= most:
            return tuple(summary.by), summary.table
    fitting = [join for join in draft.joins if least <= mean_size(join.lookup.on) <= most]
    for join in fitting:
        names = survey.frames[join.parent.name].columns
        if any(_TOTALS.intersection(words(name)) for name in names):
            return tuple(join.lookup.on), join.parent.name
    return (tuple(fitting[0].lookup.on) if fitting else ()), None


def _groups(draft: Draft, names: Sequence[str], by: Key, odd: set[int]) -> list[list[DataRow]]:
    rows = list(zip(*(draft.columns[name].values for name in names), strict=True))
    groups = [] if by else [[n] for n in range(draft.size)]
    for key, places in places_by(draft.columns[name] for name in by).items():
        groups += [[n] for n in places] if None in key else [places]
    if draft.date:
        days = draft.columns[draft.date].values
        groups.sort(key=lambda places: days[places[0]] or "")
    return [kept for places in groups if (kept := [rows[n] for n in places if n not in odd])]


def _shown(
    survey: Survey, draft: Draft, schema: Schema, remarks: list[str]
) -> tuple[tuple[DataTable, ...], tuple[ForeignKey, ...]]:
    """The tables that the rules name, and those that they refer to in turn.

    Any other may hold figures of rows that an extract lacks, which would mislead.
    """
    frames = {each.table: survey.frames[each.table] for each in schema.summaries}
    frames |= {join.parent.name: join.parent for join in draft.joins}
    links = [
        ForeignKey(draft.name, tuple(each.on), each.table, tuple(each.on.values()))
        for each in schema.lookups
    ]
    queue = list(frames)
    for name in queue:
        for key in survey.references:
            is_new = key.table == name and key.parent not in (draft.name, *frames)
            if is_new and len(frames) < _MOST_TABLES:
                frames[key.parent] = survey.frames[key.parent]
                queue.append(key.parent)
                links.append(key)
    tables = []
    for name, frame in frames.items():
        kept = _kept(name, list(frame.columns), used_columns(schema, links, name), remarks)
        columns = tuple(each for each in frame.table.columns if each.name in kept)
        rows = frame.table.rows if len(kept) == len(frame.columns) else frame.tuples(kept)
        tables.append(DataTable(name, columns, rows))
    return tuple(tables), tuple(links)
