"""The columns that refer to another table's key."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from data_cleaning_env.reading.sqlite_file import ForeignKey
from data_cleaning_env.records.dataset import DataTable
from data_cleaning_env.tasks.dataset.finding.keys import Key
from data_cleaning_env.tasks.dataset.finding.series import Frame, Series, nearly_all, words

_GENERIC = frozenset({"id", "key", "code", "no", "nr", "num", "number", "name", "ref", "fk"})
# With no name to go by, so many different values must be found in the key.
_FEWEST_TEXTS = 3
_FEWEST_NUMBERS = 10
_FIRST_TRIED = 30


def with_like_types(tables: Sequence[DataTable]) -> list[DataTable]:
    """A code that is text in one table is text in all, though some have only digits in it."""
    texts = {
        each.words
        for table in tables
        for each in Frame(table).columns.values()
        if each.type == "TEXT" and not _GENERIC.issuperset(each.words)
        if any(text.isdigit() for text in each.counts)
    }

    def retyped(table: DataTable) -> DataTable:
        codes = [each.type == "INTEGER" and words(each.name) in texts for each in table.columns]
        if not any(codes):
            return table
        columns = (
            each._replace(type="TEXT") if is_code else each
            for each, is_code in zip(table.columns, codes, strict=True)
        )
        rows = [
            tuple(
                str(v) if code and v is not None else v for v, code in zip(row, codes, strict=True)
            )
            for row in table.rows
        ]
        return replace(table, columns=tuple(columns), rows=rows)

    return list(map(retyped, tables))


def find_references(
    frames: Mapping[str, Frame],
    keys: Mapping[str, Sequence[Key]],
    declared: Sequence[ForeignKey],
    remarks: list[str],
) -> list[ForeignKey]:
    """Those that nearly every row keeps, in the order of the columns. None is to its own table."""
    stated = [each for key in declared if (each := _as_read(key, frames))]
    found = []
    for frame in frames.values():
        own = [each for each in stated if each.table == frame.name]
        others = [each for each in frames.values() if each is not frame]
        guesses = [each for other in others for each in _guesses(frame, other, keys[other.name])]
        guesses.sort(key=lambda each: (-each[0], -frames[each[1].parent].size))
        kept: dict[Key, ForeignKey] = {}
        missed: dict[Key, str] = {}
        named: set[str] = set()
        for evidence, key in [*((1, each) for each in own), *guesses]:
            # Beside a customer's id, the customer's address is a copy and no second reference.
            is_main = key in own or (evidence and key.parent_columns == keys[key.parent][0])
            is_copy = key.parent in named and not is_main
            if key.columns in kept or key.parent == frame.name or is_copy:
                continue
            listed = Counter(frames[key.parent].tuples(key.parent_columns))
            used = Counter(each for each in frame.tuples(key.columns) if None not in each)
            passed = sum(count for values, count in used.items() if listed[values] == 1)
            if nearly_all(passed, used.total()):
                kept[key.columns] = key
                named |= {key.parent} if evidence else set()
            elif evidence and used and (key in own or 2 * passed > used.total()):
                missed.setdefault(
                    key.columns,
                    f"{frame.name}({', '.join(key.columns)}) is no reference to {key.parent}: "
                    f"{used.total() - passed:,} of {used.total():,} rows have no one match there.",
                )
        remarks += [remark for columns, remark in missed.items() if columns not in kept]
        order = list(frame.columns).index
        found += sorted(kept.values(), key=lambda key: list(map(order, key.columns)))
    return found


def is_within(series: Series, values: Container[Any]) -> bool:
    """Whether nearly every row's value is among these."""
    counts = series.counts
    return _may_be_within(series, values) and nearly_all(
        sum(count for value, count in counts.items() if value in values), series.filled
    )


def _may_be_within(series: Series, values: Container[Any]) -> bool:
    first = [value in values for value, _ in zip(series.counts, range(_FIRST_TRIED), strict=False)]
    return 2 * sum(first) >= len(first) > 0


def _as_read(key: ForeignKey, frames: Mapping[str, Frame]) -> ForeignKey | None:
    """A declaration may spell a name in another case, or name what was left out."""

    def spelt(name: str, names: Mapping[str, object]) -> str:
        return {each.casefold(): each for each in names}[" ".join(name.split()).casefold()]

    try:
        table, parent = spelt(key.table, frames), spelt(key.parent, frames)
        columns = tuple(spelt(name, frames[table].columns) for name in key.columns)
        theirs = tuple(spelt(name, frames[parent].columns) for name in key.parent_columns)
    except KeyError:
        return None
    return ForeignKey(table, columns, parent, theirs) if len(columns) == len(theirs) else None


def _guesses(frame: Frame, parent: Frame, keys: Sequence[Key]) -> Iterator[tuple[int, ForeignKey]]:
    """Each with how strongly the names suggest it."""
    by_words = {each.words: each for each in frame.columns.values()}
    for key in keys:
        parts = [parent.columns[name] for name in key]
        if len(parts) > 1:
            if all(
                each.words in by_words and (each.type == "TEXT" or each.is_identifier)
                for each in parts
            ):
                ours = tuple(by_words[each.words].name for each in parts)
                yield 1, ForeignKey(frame.name, ours, parent.name, key)
            continue
        (theirs,) = parts
        for each in frame.columns.values():
            is_own_id = len(each.counts) == frame.size and set(words(frame.name)) <= set(each.words)
            if not is_own_id and each.type == theirs.type and _may_be_within(each, theirs.counts):
                evidence = _name_evidence(each, parent.name, theirs)
                if evidence or _values_tell(each, theirs):
                    yield evidence, ForeignKey(frame.name, (each.name,), parent.name, key)


def _name_evidence(ours: Series, parent: str, theirs: Series) -> int:
    """2 for `order_id` and a table `orders`, 1 for a key `order_id`, and 3 for both."""
    own, key = (set(each.words) - _GENERIC for each in (ours, theirs))
    if ours.is_quantity and ours.words != theirs.words:
        return 0
    names_table = bool(own.intersection(words(parent)[-1:]))
    return 2 * names_table + (bool(key) and key <= own)


def _values_tell(ours: Series, theirs: Series) -> bool:
    """Small numbers are all among any table's ids, and any dates among a calendar's."""
    if ours.type == "TEXT":
        return len(ours.counts) >= _FEWEST_TEXTS and not ours.is_date
    is_sparse = max(theirs.counts) > 3 * len(theirs.counts)
    return is_sparse and len(ours.counts) >= _FEWEST_NUMBERS and not ours.is_quantity
