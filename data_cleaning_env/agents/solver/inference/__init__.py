"""Repairs a table that has no dictionary, by the rules that its own rows keep.

A rule is trusted only where the table as a whole bears it out, so a clean table is left alone.
"""

from data_cleaning_env.agents.solver.forms import Date
from data_cleaning_env.agents.solver.inference import (
    misplaced,
    punctuation,
    reports,
    spelling,
    stray_characters,
)
from data_cleaning_env.agents.solver.inference.dependencies import find_dependencies
from data_cleaning_env.agents.solver.inference.forms import guess_form
from data_cleaning_env.agents.solver.inference.products import repair_products
from data_cleaning_env.agents.solver.inference.recurring_errors import undo_habits
from data_cleaning_env.agents.solver.inference.voting import repair_by_votes
from data_cleaning_env.agents.solver.repair import mend_column
from data_cleaning_env.agents.solver.sheet import Sheet


def repair_by_inference(sheet: Sheet) -> None:
    for name in sheet.columns:
        sheet.replace(name, stray_characters.tidied(sheet.counts(name)))
        sheet.replace(name, punctuation.bare_numbers(sheet[name]))
        sheet.replace(name, punctuation.ranges(sheet.counts(name)))
        sheet.replace(name, punctuation.rejoined(sheet.counts(name)))
    forms = {name: guess_form(sheet.counts(name)) for name in sheet.columns}
    misplaced.put_back(sheet, forms)
    for name, form in forms.items():
        sheet.replace(name, stray_characters.blanked(sheet[name], form))
        if isinstance(form, Date):
            misplaced.unswap_dates(sheet, name, form)
        if form is not None:
            mend_column(sheet, name, form)
        sheet.replace(name, spelling.variants(sheet.counts(name)))
    if reports.reconcile(sheet):
        return
    dependencies = find_dependencies(sheet)
    repair_by_votes(sheet, dependencies)
    for name in sheet.columns:
        sheet.replace(name, spelling.near_misses(sheet, name, dependencies))
    undo_habits(sheet)
    # With their spelling mended, more rows find their group and more dependencies show.
    repair_by_votes(sheet, find_dependencies(sheet))
    repair_products(sheet, forms)
