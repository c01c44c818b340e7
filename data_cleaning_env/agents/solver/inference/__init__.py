"""Repairs a table that has no dictionary, by the rules that its own rows keep.

A rule is trusted only where the table as a whole bears it out, so a clean table is left alone.
"""

from data_cleaning_env.agents.solver.forms import DateForm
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
from data_cleaning_env.agents.solver.inference.recurring_errors import undo_recurring_errors
from data_cleaning_env.agents.solver.inference.voting import repair_by_votes
from data_cleaning_env.agents.solver.repair import mend_column
from data_cleaning_env.agents.solver.working_copy import WorkingCopy


def repair_by_inference(table: WorkingCopy) -> None:
    for name in table.columns:
        table.replace(name, stray_characters.tidied(table.counts(name)))
        table.replace(name, punctuation.bare_numbers(table[name]))
        table.replace(name, punctuation.ranges(table.counts(name)))
        table.replace(name, punctuation.rejoined(table.counts(name)))
    forms = {name: guess_form(table.counts(name)) for name in table.columns}
    misplaced.put_back(table, forms)
    for name, form in forms.items():
        table.replace(name, stray_characters.blanked(table[name], form))
        if isinstance(form, DateForm):
            misplaced.unswap_dates(table, name, form)
        if form is not None:
            mend_column(table, name, form)
        table.replace(name, spelling.variants(table.counts(name)))
    if reports.reconcile(table):
        return
    dependencies = find_dependencies(table)
    repair_by_votes(table, dependencies)
    for name in table.columns:
        table.replace(name, spelling.near_misses(table, name, dependencies))
    undo_recurring_errors(table)
    # With their spelling mended, more rows find their group and more dependencies show.
    repair_by_votes(table, find_dependencies(table))
    repair_products(table, forms)
