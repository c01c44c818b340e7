"""Repairs a table by the rules that its brief states, each step building on those before."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from data_cleaning_env.agents.solver import neighbours, relations
from data_cleaning_env.agents.solver.forms import DateForm, ExpectedForm, NumberForm
from data_cleaning_env.agents.solver.rules import ColumnRule, Rules
from data_cleaning_env.agents.solver.text import may_be_placeholder
from data_cleaning_env.agents.solver.working_copy import WorkingCopy


def repair_by_rules(table: WorkingCopy, rules: Rules) -> None:
    columns = rules.columns
    for name, rule in columns.items():
        _tidy(table, name, rule)
    for left, right in pairwise(table.columns):
        if left in columns and right in columns:
            pair = table[left], table[right], columns[left].form.fits, columns[right].form.fits
            neighbours.unswap(*pair)
            if not columns[right].may_be_blank:
                neighbours.unmerge(*pair)
    sources = [name for name, rule in columns.items() if rule.names_source]
    for name, rule in columns.items():
        if sources and isinstance(rule.form, DateForm):
            relations.unswap_days_and_months(table[name], table[sources[0]], rule.form)
        mend_column(table, name, rule.form)
    relations.find_duplicates(table, rules.key)
    for name in _inputs_first(columns):
        _derive(table, name, columns[name])
    relations.find_duplicates(table, rules.key)


def mend_column(table: WorkingCopy, name: str, form: ExpectedForm) -> None:
    table.replace(name, form.repairs([each for each in table.counts(name) if not form.fits(each)]))


def _tidy(table: WorkingCopy, name: str, rule: ColumnRule) -> None:
    form, repairs = rule.form, {}
    for value in table.counts(name):
        if value in rule.real_values:
            continue
        if rule.may_be_blank and may_be_placeholder(value) and not form.is_known_value(value):
            repairs[value] = ""
        elif (tidied := form.tidied(value)) != value and not form.fits(value):
            repairs[value] = tidied
    table.replace(name, repairs)


def _inputs_first(columns: dict[str, ColumnRule]) -> list[str]:
    inputs = {
        name: [rule.formula.left, rule.formula.right] if rule.formula else [rule.follows or ""]
        for name, rule in columns.items()
    }
    try:
        return [name for name in TopologicalSorter(inputs).static_order() if name in columns]
    except CycleError:
        return list(columns)


def _derive(table: WorkingCopy, name: str, rule: ColumnRule) -> None:
    if rule.follows:
        relations.follow_majority(table, name, rule.follows, rule.form)
    if rule.formula and isinstance(rule.form, NumberForm):
        results = relations.calculated(table, rule.formula, rule.form.decimals)
        table[name][:] = [new or old for new, old in zip(results, table[name], strict=True)]
