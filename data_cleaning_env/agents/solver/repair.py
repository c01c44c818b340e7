"""Repairs a table by the rules that its brief states, each step building on those before."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from data_cleaning_env.agents.solver import neighbours, relations
from data_cleaning_env.agents.solver.forms import Date, Form, Number
from data_cleaning_env.agents.solver.rules import ColumnRule, Rules
from data_cleaning_env.agents.solver.sheet import Sheet
from data_cleaning_env.agents.solver.text import may_be_placeholder


def repair_by_rules(sheet: Sheet, rules: Rules) -> None:
    columns = rules.columns
    for name, rule in columns.items():
        _tidy(sheet, name, rule)
    for left, right in pairwise(sheet.columns):
        if left in columns and right in columns:
            pair = sheet[left], sheet[right], columns[left].form.fits, columns[right].form.fits
            neighbours.unswap(*pair)
            if not columns[right].may_be_blank:
                neighbours.unmerge(*pair)
    sources = [name for name, rule in columns.items() if rule.names_source]
    for name, rule in columns.items():
        if sources and isinstance(rule.form, Date):
            relations.unswap_days_and_months(sheet[name], sheet[sources[0]], rule.form)
        mend_column(sheet, name, rule.form)
    relations.find_duplicates(sheet, rules.key)
    for name in _inputs_first(columns):
        _derive(sheet, name, columns[name])
    relations.find_duplicates(sheet, rules.key)


def mend_column(sheet: Sheet, name: str, form: Form) -> None:
    sheet.replace(name, form.repairs([each for each in sheet.counts(name) if not form.fits(each)]))


def _tidy(sheet: Sheet, name: str, rule: ColumnRule) -> None:
    form, repairs = rule.form, {}
    for value in sheet.counts(name):
        if value in rule.real_values:
            continue
        if rule.may_be_blank and may_be_placeholder(value) and not form.vouches_for(value):
            repairs[value] = ""
        elif (tidied := form.tidied(value)) != value and not form.fits(value):
            repairs[value] = tidied
    sheet.replace(name, repairs)


def _inputs_first(columns: dict[str, ColumnRule]) -> list[str]:
    inputs = {
        name: [rule.formula.left, rule.formula.right] if rule.formula else [rule.follows or ""]
        for name, rule in columns.items()
    }
    try:
        return [name for name in TopologicalSorter(inputs).static_order() if name in columns]
    except CycleError:
        return list(columns)


def _derive(sheet: Sheet, name: str, rule: ColumnRule) -> None:
    if rule.follows:
        relations.follow_majority(sheet, name, rule.follows, rule.form)
    if rule.formula and isinstance(rule.form, Number):
        results = relations.calculated(sheet, rule.formula, rule.form.decimals)
        sheet[name][:] = [new or old for new, old in zip(results, sheet[name], strict=True)]
