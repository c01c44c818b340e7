"""The figures that an audit of a model could give."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dataops_core.engines.duckdb import BuildError, Table, engine
from dataops_core.engines.quoting import quote_name, quote_text
from pipeline_debug_env.tasks.dbt.column_types import is_number, is_text, is_time
from pipeline_debug_env.tasks.dbt.pack.contents import Figure
from pipeline_debug_env.tasks.dbt.warehouse import reconciles

_SAMPLED = 2
_MOST_CATEGORIES = 6
_LONGEST_CATEGORY = 40


@dataclass(frozen=True)
class Audit:
    """One model's figures, which one query gives together."""

    model: str
    # Each figure's aggregate, by its label.
    aggregates: dict[str, str]

    @classmethod
    def of(cls, model: str, table: Table) -> "Audit":
        return cls(model, dict(_aggregates(table)))

    def figure(self, label: str) -> Figure:
        sql = f"select {self.aggregates[label]} from {quote_name(self.model)}"
        return Figure(label=label, model=self.model, sql=sql)

    def sample(self, moved: Sequence[str], rng: random.Random) -> list[Figure]:
        """A few of the figures that moved, among the row count and a few of any."""
        labels = {"rows"}
        for pool in (moved, list(self.aggregates)):
            labels.update(rng.sample(pool, min(len(pool), _SAMPLED)))
        return [self.figure(label) for label in self.aggregates if label in labels]

    def moved(self, audited: Table, actual: Table) -> list[str]:
        """The labels of the figures that do not reconcile. None are known if a column is gone."""
        sql = f"select {', '.join(self.aggregates.values())} from t"
        try:
            before, after = (engine().row(Table.query(sql, {"t": t})) for t in (audited, actual))
        except BuildError:
            return []
        values = zip(self.aggregates, before, after, strict=True)
        return [label for label, ours, theirs in values if not reconciles(ours, theirs, margin=10)]


def _aggregates(table: Table) -> Iterator[tuple[str, str]]:
    yield "rows", "count(*)"
    for column, kind in engine().shape(table).columns.items():
        name = quote_name(column)
        yield f"rows with a value in {column}", f"count({name})"
        if is_number(kind) and not column.lower().endswith(("id", "key")):
            yield f"total of {column}", f"sum({name})"
            yield f"largest {column}", f"max({name})"
            continue
        yield f"distinct values of {column}", f"count(distinct {name})"
        if is_time(kind):
            yield f"earliest {column}", f"min({name})"
            yield f"latest {column}", f"max({name})"
        elif kind == "BOOLEAN":
            yield f"rows where {column} is true", f"count_if({name})"
        elif is_text(kind):
            for value in _categories(table, name):
                label = f"rows where {column} is {quote_text(value)}"
                yield label, f"count(*) filter ({name} = {quote_text(value)})"


def _categories(table: Table, column: str) -> list[str]:
    query = (
        f"select distinct {column} from t where {column} is not null "
        f"order by 1 limit {_MOST_CATEGORIES + 1}"
    )
    values = [row[0] for row in engine().select(Table.query(query, {"t": table})).rows]
    short = all(len(value) <= _LONGEST_CATEGORY and value.isprintable() for value in values)
    return values if short and len(values) <= _MOST_CATEGORIES else []
