"""Columns that are the sum, difference or product of two others, or that follow from another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from data_cleaning_env.tasks.dataset.finding.draft import Draft
from data_cleaning_env.tasks.dataset.finding.fields import number_field
from data_cleaning_env.tasks.dataset.finding.series import Series, nearly_all, places_by, probe
from data_cleaning_env.tasks.reconcile.checks.layout import Layout, Row
from data_cleaning_env.tasks.reconcile.checks.rules import FormulaRule
from data_cleaning_env.tasks.reconcile.model import Dependency, Formula, Schema

_MOST_COLUMNS = 16
_MOST_FORMULAS = 4
_FIRST_TRIED = 12
# Rows in which no operand is neutral. Fewer could fit by chance.
_FEWEST_TELLING = 5
_RESULTS = frozenset({"total", "gross", "sum"})
_MOST_GROUPS_TRIED = 300
_FEWEST_GROUPS = 5
_FEWEST_IN_GROUP = 3


def add_formulas(draft: Draft) -> None:
    clocks = [each for each in draft.columns.values() if each.is_clock]
    columns = [*draft.quantities[:_MOST_COLUMNS], *clocks[:_MOST_COLUMNS]]
    layout = Layout(Schema(table=draft.name, fields=tuple(map(number_field, columns))))
    rows = [layout.encode([each.values[n] for each in columns]) for n in probe(range(draft.size))]
    for formula in _candidates(columns):
        names = {formula.target, formula.left, formula.right}
        is_new = all(
            each.target != formula.target and len(names & {each.target, each.left, each.right}) < 2
            for each in draft.formulas
        )
        if is_new and len(draft.formulas) < _MOST_FORMULAS and _holds(layout, formula, rows):
            draft.formulas.append(formula)


def _candidates(columns: Sequence[Series]) -> Iterator[Formula]:
    """A result mostly stands to the right of its operands, which tells a sum from a difference."""
    numbers = [each for each in columns if not each.is_clock]
    for three in combinations(numbers, 3):
        for target in reversed(three):
            left, right = (each for each in three if each is not target)
            yield Formula(target.name, left.name, "*", right.name)
            if target is three[-1] or _RESULTS.intersection(target.words):
                yield Formula(target.name, left.name, "+", right.name)
            # Also where another formula already gives the sum, as hours and a rate give gross pay.
            yield Formula(right.name, target.name, "-", left.name)
    for target, left in permutations((each for each in columns if each.is_clock), 2):
        minutes = (each for each in numbers if each.type == "INTEGER")
        yield from (Formula(target.name, left.name, "+", each.name) for each in minutes)


def _holds(layout: Layout, formula: Formula, rows: Sequence[Row]) -> bool:
    rule, first = FormulaRule(layout, formula), probe(rows, _FIRST_TRIED)
    if 2 * sum(map(rule.holds, first)) < len(first):
        return False
    operands = (rule.left, rule.right) if formula.operator == "*" else ()
    ones = [(at, 10 ** layout.fields[at].decimals) for at in operands]
    telling = [
        row
        for row in rows
        if all(row[at] for at in rule.columns) and all(row[at] != one for at, one in ones)
    ]
    return len(telling) >= _FEWEST_TELLING and all(
        nearly_all(sum(map(rule.holds, each)), len(each)) for each in (rows, telling)
    )


def find_dependencies(draft: Draft) -> list[Dependency]:
    """For each column that no other rule gives, the coarsest other column that decides it."""
    ruled = {*draft.copies, *(each.target for each in draft.formulas)}
    columns = [each for each in draft.columns.values() if each.varies and each.name not in ruled]
    labels = [each for each in columns if not each.is_quantity and not each.is_clock]
    found: dict[str, Dependency] = {}
    for on in sorted(labels[:_MOST_COLUMNS], key=lambda each: len(each.counts)):
        if len(on.counts) * _FEWEST_IN_GROUP > on.filled:
            continue
        groups = [
            probe(places, _FIRST_TRIED)
            for key, places in places_by([on]).items()
            if len(places) >= _FEWEST_IN_GROUP and key != (None,)
        ]
        groups = list(probe(groups, _MOST_GROUPS_TRIED))
        for each in columns if len(groups) >= _FEWEST_GROUPS else ():
            if each is not on and each.name not in found and _is_decided(each, groups):
                found[each.name] = Dependency((on.name,), each.name)
    return list(found.values())


def _is_decided(series: Series, groups: Sequence[Sequence[int]]) -> bool:
    usual = [Counter(series.values[n] for n in places).most_common(1)[0] for places in groups]
    values = Counter(value for value, _ in usual)
    is_telling = len(groups) - max(values.values()) >= _FEWEST_IN_GROUP
    return is_telling and nearly_all(sum(count for _, count in usual), sum(map(len, groups)))
