"""Finds what depends on the order of rows, which no SQL promises and no grade may rest on."""

from collections.abc import Sequence

from dataops_core.engines.duckdb import Table, difference
from pipeline_debug_env.tasks.dbt.figures import Audit
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

ORDER_DEPENDENT = "its rows depend on the order of its inputs' rows"


def depends_on_order(warehouse: Warehouse, model: str) -> bool:
    """A right rewrite of such a model could give other rows, so it cannot be graded."""
    others = (_on_sorted_inputs(warehouse, model, order) for order in ("asc", "desc"))
    return any(difference(warehouse[model], other) for other in others)


def steady_audits(warehouse: Warehouse, order_dependent: Sequence[str]) -> list[Audit]:
    """Of the models that nothing reads, less any figure that the order of rows could move."""
    others = []
    for order in ("asc", "desc"):
        other = warehouse
        for model in order_dependent:
            other = other.with_tables({model: _on_sorted_inputs(other, model, order)})
        others.append(other)
    found = []
    for model in warehouse.sql:
        if not warehouse.children(model):
            audit = Audit.of(model, warehouse[model])
            unsteady = {x for other in others for x in audit.moved(warehouse[model], other[model])}
            steady = {x: sql for x, sql in audit.aggregates.items() if x not in unsteady}
            found += [Audit(model, steady)] if steady else []
    return found


def _on_sorted_inputs(warehouse: Warehouse, model: str, order: str) -> Table:
    inputs = warehouse[model].inputs.items()
    ordered = {name: Table.query(f"from t order by all {order}", {"t": t}) for name, t in inputs}
    return Table.query(warehouse.sql[model], ordered)
