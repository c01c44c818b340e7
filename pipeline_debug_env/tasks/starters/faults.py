"""The starters' faults: each a real change to the source's rows or to one node's SQL."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from pipeline_debug_env.dag.pipeline import Node, Table, Value
from pipeline_debug_env.tasks.starters.models import SOURCE, StarterModel

Corrupter = Callable[[Table, Random], Table]


@dataclass(frozen=True)
class StarterFault:
    root: str
    fault_type: str
    # Follows the root's name in a sentence.
    explanation: str
    # One of these two: the root as it is broken, or what happens to the source's rows.
    node: Node | None = None
    corrupt: Corrupter | None = None


def edit(
    model: StarterModel, fault_type: str, right: str, wrong: str, explanation: str
) -> StarterFault:
    node = model.node()
    if node.sql is None or node.sql.count(right) != 1:
        raise ValueError(f"{right!r} must stand once in the SQL of {model.name}")
    broken = replace(node, sql=node.sql.replace(right, wrong))
    return StarterFault(model.name, fault_type, explanation, node=broken)


def renames(model: StarterModel, column: str, name: str) -> StarterFault:
    sql, expression = _selected(model, column)
    explanation = f"renames `{column}` to `{name}`, which its child does not read"
    return edit(model, "renamed_column", f"  {sql}", f"  {expression} AS {name}", explanation)


def formats(model: StarterModel, column: str, pattern: str) -> StarterFault:
    sql, expression = _selected(model, column)
    formatted = f"  printf('{pattern}', {expression}) AS {column}"
    explanation = f"gives `{column}` as formatted text, where it declares a number"
    return edit(model, "type_mismatch", f"  {sql}", formatted, explanation)


def omits(model: StarterModel, column: str) -> StarterFault:
    fields = tuple(field for field in model.fields if field.name != column)
    broken = replace(model.node(), sql=replace(model, fields=fields).node().sql)
    explanation = f"no longer selects `{column}`, which it declares and its child reads"
    return StarterFault(model.name, "schema_conflict", explanation, node=broken)


def _selected(model: StarterModel, column: str) -> tuple[str, str]:
    field = next(field for field in model.fields if field.name == column)
    return field.sql, field.expression or field.name


def arrives_null(column: str) -> StarterFault:
    explanation = f"delivered rows with no `{column}`, which is required"
    return _changes(column, lambda value: None, "null_values", explanation)


def arrives_as_text(column: str, pattern: str) -> StarterFault:
    explanation = f"delivered some values of `{column}` as text, where it declares integers"
    return _changes(column, pattern.format, "type_mismatch", explanation)


def arrives_unknown(column: str, unknown: str) -> StarterFault:
    explanation = f"delivered the `{column}` '{unknown}', which is not an allowed value"
    return _changes(column, lambda value: unknown, "new_enum_value", explanation)


def _changes(
    column: str, change: Callable[[Value], Value], fault_type: str, explanation: str
) -> StarterFault:
    def corrupt(table: Table, rng: Random) -> Table:
        at = table.columns.index(column)
        rows = list(table.rows)
        for n in rng.sample(range(len(rows)), rng.randint(2, 3)):
            rows[n] = (*rows[n][:at], change(rows[n][at]), *rows[n][at + 1 :])
        return Table(table.columns, rows)

    return StarterFault(SOURCE, fault_type, explanation, corrupt=corrupt)


def arrives_renamed(column: str, name: str) -> StarterFault:
    def corrupt(table: Table, rng: Random) -> Table:
        return Table(tuple(name if each == column else each for each in table.columns), table.rows)

    explanation = f"delivered the column `{column}` under the name `{name}`"
    return StarterFault(SOURCE, "renamed_column", explanation, corrupt=corrupt)


def arrives_without(column: str) -> StarterFault:
    def corrupt(table: Table, rng: Random) -> Table:
        at = table.columns.index(column)
        rows = [row[:at] + row[at + 1 :] for row in table.rows]
        return Table(table.columns[:at] + table.columns[at + 1 :], rows)

    explanation = f"was delivered without the column `{column}`, which it declares"
    return StarterFault(SOURCE, "schema_conflict", explanation, corrupt=corrupt)


def _load_twice(table: Table, rng: Random) -> Table:
    return Table(table.columns, table.rows + table.rows[-rng.randint(2, 3) :])


def _cut_short(table: Table, rng: Random) -> Table:
    return Table(table.columns, table.rows[: -rng.randint(2, 3)])


DUPLICATE_LOAD = StarterFault(
    SOURCE, "duplicate_load", "holds duplicate records: a batch was loaded twice", None, _load_twice
)
TRUNCATED_LOAD = StarterFault(
    SOURCE, "truncated_load", "holds fewer rows than its manifest counts", None, _cut_short
)
