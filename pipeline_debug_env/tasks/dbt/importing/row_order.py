"""Finds what depends on the order of rows, which no SQL promises and no grade may rest on."""

from collections.abc import Sequence
from contextlib import suppress

from dataops_core.engines.duckdb import BuildError, Table, difference, engine
from dataops_core.errors import InvalidAction
from pipeline_debug_env.tasks.dbt.figures import Audit
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

ORDER_DEPENDENT = "its rows depend on the order of its inputs' rows"


def depends_on_order(warehouse: Warehouse, model: str) -> bool:
    """A right rewrite of such a model could give other rows, so it cannot be graded."""
    others = (_on_sorted_inputs(warehouse, model, order) for order in ("asc", "desc"))
    try:
        return any(difference(warehouse[model], other) for other in others)
    except InvalidAction:  # in another order it fails
        return True


def steady_audits(warehouse: Warehouse, order_dependent: Sequence[str]) -> list[Audit]:
    """Of the final models, less any figure that the order of rows could move.

    A model is final too where all that follows it is empty or order-dependent, and shows little.
    """
    empty = [model for model in warehouse.sql if not engine().shape(warehouse[model]).row_count]
    others = []
    for order in ("asc", "desc"):
        other = warehouse
        for model in order_dependent:
            other = other.with_tables({model: _on_sorted_inputs(other, model, order)})
        others.append(other)
    found = []
    for model in warehouse.sql:
        if set(warehouse.downstream(model)).difference(order_dependent, empty):
            continue
        with suppress(InvalidAction):  # a very wide model may meet the cap on memory
            audit = _computable(Audit.of(model, warehouse[model]), warehouse[model])
            unsteady = {x for other in others for x in audit.moved(warehouse[model], other[model])}
            steady = {x: sql for x, sql in audit.aggregates.items() if x not in unsteady}
            found += [Audit(model, steady)] if steady else []
    return found


def _computable(audit: Audit, table: Table) -> Audit:
    """One query gives all of a model's figures, so a total that overflows would hide them all."""

    def runs(*aggregates: str) -> bool:
        try:
            engine().row(Table.query(f"select {', '.join(aggregates)} from t", {"t": table}))
        except BuildError:
            return False
        return True

    if runs(*audit.aggregates.values()):
        return audit
    return Audit(audit.model, {label: sql for label, sql in audit.aggregates.items() if runs(sql)})


def _on_sorted_inputs(warehouse: Warehouse, model: str, order: str) -> Table:
    inputs = warehouse[model].inputs.items()
    ordered = {name: Table.query(f"from t order by all {order}", {"t": t}) for name, t in inputs}
    return Table.query(warehouse.sql[model], ordered)
