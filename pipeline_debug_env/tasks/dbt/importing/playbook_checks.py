"""Finds the mistakes in a playbook that would make a seed fail, or be unfair."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

from dataops_core.engines.duckdb import engine
from dataops_core.errors import InvalidAction, shown
from pipeline_debug_env.tasks.dbt.pack.contents import Splice, spliced
from pipeline_debug_env.tasks.dbt.pack.playbook import DataChange, Playbook
from pipeline_debug_env.tasks.dbt.playbooks.options import Options, filled, mistake, slice_loads
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse


def checked_slices(playbook: Playbook, whole: Warehouse, graded: Sequence[str]) -> list[Warehouse]:
    """The first period's visible and hidden loads. Raises `UsageError` for a mistake."""
    options = Options(playbook, whole.sql)
    _check_sites(options, graded)
    changed = [source for change in playbook.changes.values() for source in change.sources]
    for source in (*playbook.slices.sources, *changed):
        if source not in whole.sources:
            raise mistake(f"{source} is not a source")
    with _running("the first slice"):
        loads = slice_loads(playbook, playbook.slices.periods[0], sample=0)
        visible, hidden = (Warehouse(whole.sql, each.over(whole.sources)) for each in loads)
        for name in (*visible.sources, *visible.sql):
            engine().shape(visible[name])
    for figure in playbook.figures:
        with _running(f"the figure {shown(figure.label)}"):
            engine().row(visible.query(figure.sql))
            if figure.model not in engine().references(figure.sql):
                raise mistake(f"the figure {shown(figure.label)} does not read {figure.model}")
    for name, policies in options.policies.items():
        if options.page_of(name) is None:
            raise mistake(f"no page of the handbook has ${name}")
        with _running(f"a choice of {name}"):
            for model, splices in (each for policy in policies for each in policy.sql.items()):
                _build(visible, model, splices)
    for refactor, wordings in zip(playbook.refactors, options.refactors, strict=True):
        with _running(f"a refactor of {refactor.model}"):
            for wording in wordings:
                _build(visible, refactor.model, [wording])
    for name, change in playbook.changes.items():
        _check_change(name, change, options, visible)
    return [visible, hidden]


def _check_sites(options: Options, graded: Sequence[str]) -> None:
    fixed = ((a, b) for a in options.sites for b in options.fix_sites)
    for (model, ours), (other, theirs) in (*combinations(options.sites, 2), *fixed):
        if model == other and ours.start < theirs.end and theirs.start < ours.end:
            raise mistake(f"{shown(ours.text)} and {shown(theirs.text)} overlap in {model}")
    for model, _ in (*options.sites, *options.fix_sites):
        if model not in graded:
            raise mistake(f"{model} depends on the order of rows, and cannot be graded")


def _check_change(name: str, change: DataChange, options: Options, visible: Warehouse) -> None:
    if len({fix.model for fix in change.fix}) > 1:
        raise mistake(f"the fix of {name} is in more than one model")
    if not (change.notice or change.policy) or (
        change.policy and not options.page_with(change.policy)
    ):
        raise mistake(f"{name} needs a notice, or a policy that is in the handbook")
    period = {**options.playbook.slices.periods[0], "sample": 0}
    with _running(f"the change {name}"):
        found = engine().select(visible.query(filled(change.parameters, period)))
        for row in found.rows[:1]:
            parameters = {**period, **dict(zip(found.columns, row, strict=True))}
            sources = change.sources.items()
            after = visible.with_tables(
                {n: visible.query(filled(q, parameters)) for n, q in sources}
            )
            _build(after, change.fix[0].model, options.fixed(change, parameters))
            engine().select(after.query(filled(change.probe, parameters)))


def _build(warehouse: Warehouse, model: str, splices: Sequence[Splice]) -> None:
    engine().shape(warehouse.query(spliced(warehouse.sql[model], splices)))


@contextmanager
def _running(what: str) -> Iterator[None]:
    try:
        yield
    except InvalidAction as error:
        raise mistake(f"{what} does not run: {str(error).rstrip('.')}") from None
