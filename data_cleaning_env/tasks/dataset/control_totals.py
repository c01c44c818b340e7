"""Adds the totals that the user's tables lack, so that a wrong number can be traced to its row."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import combinations

from data_cleaning_env.records.dataset import DataRow
from data_cleaning_env.tasks.dataset.finding.series import free_name
from data_cleaning_env.tasks.reconcile.model import Schema, Summary

Grouping = tuple[str, ...]
# The group of each row.
Keys = Sequence[DataRow]

_MOST_SUMMARIES = 3
_MOST_SUMS = 3
_MOST_LABELS = 8
_MOST_NULLS = 0.2
# The mean rows in a group. With fewer, the totals would be little more than a copy of the table.
_USUAL_SIZE = 2.5
_LEAST_SIZE = 1.5
# A gap in a larger group says little, and leaves many rivals to rule out.
_MOST_SIZE = 120
# Enough, as a share of the rows that are alone in having all their groups in common.
_TRACEABLE = 0.9
_MOSTLY = 0.7
# A grouping may be drawn if it gains this share of what the best one does.
_NEAR_BEST = 0.85


def control_totals(
    schema: Schema, rows: Sequence[DataRow], taken: Iterable[str], rng: random.Random
) -> list[Summary]:
    """Summaries that cross the user's own and each other. `taken` are the other tables' names."""
    columns = dict(zip(schema.names, zip(*rows, strict=True), strict=True))
    natural = {schema.date, *schema.batches, *(name for each in schema.lookups for name in each.on)}
    labels = [
        each.name
        for each in sorted(schema.fields, key=lambda each: each.name not in natural)
        if each.role in ("label", "date") and 1 < len(set(columns[each.name])) < len(rows)
        if columns[each.name].count(None) <= _MOST_NULLS * len(rows)
    ]

    def keys(by: Iterable[str]) -> Keys:
        return list(zip(*(columns[name] for name in by), strict=True))

    pairs = combinations(labels[:_MOST_LABELS], 2)
    options = {by: keys(by) for by in (*((name,) for name in labels), *pairs)}
    options = {by: each for by, each in options.items() if _company(each) <= _MOST_SIZE}
    chosen, added = [keys(each.by) for each in schema.summaries], []
    while len(chosen) < _MOST_SUMMARIES and (best := _best(options, chosen, natural)):
        added.append(rng.choice(best))
        chosen.append(options[added[-1]])
    sums, names = _sums(schema, rng), [schema.table, *taken]
    return [_summary(schema, by, sums, names) for by in added]


def _best(
    options: Mapping[Grouping, Keys], chosen: Sequence[Keys], natural: Set[str | None]
) -> list[Grouping]:
    """The groupings that tell most rows apart, beside those chosen. None if that is enough."""
    cells = list(zip(*chosen, strict=True))
    told = len(set(cells))
    if len(chosen) > 1 and told >= _TRACEABLE * len(cells):
        return []
    gains = {
        by: gain
        for by, keys in options.items()
        # Totals within the groups of other totals do not cross them.
        if not any(_is_within(keys, each) for each in chosen)
        if (gain := len(set(zip(keys, *chosen, strict=True))) - told)
    }
    sizes = {by: len(options[by]) / len(set(options[by])) for by in gains}
    best = [by for by in gains if sizes[by] >= _USUAL_SIZE]
    if not best and len(chosen) < 2:
        best = [by for by in gains if sizes[by] >= _LEAST_SIZE and set(by) <= natural]
    most = max(map(gains.__getitem__, best), default=0)
    best = [by for by in best if gains[by] >= _NEAR_BEST * most]
    # A ledger is by day or by what rows refer to, and by one column sooner than by two.
    best = [by for by in best if set(by) <= natural] or best
    return [by for by in best if len(by) == 1] or best


def are_traceable(schema: Schema, rows: Sequence[DataRow], summaries: Sequence[Summary]) -> bool:
    """Whether these summaries cross so that most rows have their groups in common with no other."""
    places = [schema.names.index(name) for each in summaries for name in each.by]
    cells = {tuple([row[at] for at in places]) for row in rows}
    return len(summaries) > 1 and len(cells) >= _MOSTLY * len(rows)


def batch_columns(schema: Schema, rows: Sequence[DataRow], rng: random.Random) -> tuple[str, ...]:
    """A column whose values could each be a source of rows, such as a shop.

    With no date, a fault covers all the rows of one value, so each must have few.
    """
    most, largest = (12, 0.9) if schema.date else (max(12, len(rows) // 15), 0.15)
    fitting = []
    for field, values in zip(schema.fields, zip(*rows, strict=True), strict=True):
        counts = Counter(values)
        is_spread = len(counts) <= most and max(counts.values()) <= largest * len(rows)
        if field.role == "label" and None not in counts and is_spread:
            fitting.append(field.name)
    return (rng.choice(fitting),) if fitting else ()


def _company(keys: Keys) -> float:
    """The size of the average row's group."""
    return sum(count * count for count in Counter(keys).values()) / len(keys)


def _is_within(fine: Keys, coarse: Keys) -> bool:
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine))


def _sums(schema: Schema, rng: random.Random) -> list[str]:
    """First what the user sums, then results. What a reference table gives needs no sum."""
    summed = {name for each in schema.summaries for name in each.sums}
    results = {each.target for each in schema.formulas}
    copied = {name for each in schema.lookups for name in each.copies}
    numbers = [each.name for each in schema.fields if each.role == "number"]
    numbers = [name for name in numbers if name in summed or name not in copied] or numbers
    drawn = rng.sample(numbers, len(numbers))
    drawn.sort(key=lambda name: (name not in summed, name not in results))
    return [name for name in numbers if name in drawn[:_MOST_SUMS]]


def _summary(schema: Schema, by: Grouping, sums: Sequence[str], taken: list[str]) -> Summary:
    taken.append(table := free_name(f"totals_by_{'_'.join(by)}".replace(" ", "_"), taken))
    columns = list(by)
    for name in ("row_count", *(f"total_{name}" for name in sums)):
        columns.append(free_name(name, columns))
    count, *totals = columns[len(by) :]
    description = f"Control totals, taken before {schema.table} was loaded."
    return Summary(
        table, {n: n for n in by}, dict(zip(sums, totals, strict=True)), count, description
    )
