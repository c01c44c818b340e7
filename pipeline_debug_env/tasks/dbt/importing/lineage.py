"""What a project's SQL does with each source column: what it is joined to, and compared with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from dataops_core.engines.duckdb import engine, folded
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse


class SourceColumn(NamedTuple):
    table: str
    name: str


Origins = frozenset[SourceColumn]

_COMPARISONS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Like, exp.ILike)
_RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE)
_SENSITIVE = (exp.Coalesce, exp.Predicate, exp.AggFunc, exp.Order, exp.Not, exp.Case)


class Lineage:
    """It only guides which rows to try. A model that sqlglot cannot follow tells it nothing."""

    def __init__(self, warehouse: Warehouse, tests: Sequence[DataTest]) -> None:
        self.joins: set[tuple[SourceColumn, SourceColumn]] = set()
        self.literals: defaultdict[SourceColumn, set[str]] = defaultdict(set)
        # Pairs on the two sides of `<` and the like.
        self.ranges: set[tuple[SourceColumn, SourceColumn]] = set()
        # Those in a condition, a default, an aggregate or an ordering, where a null matters.
        self.sensitive: set[SourceColumn] = set()
        # Those that a test groups by, as a test of uniqueness does.
        self.unique: set[SourceColumn] = set()
        self._warehouse = warehouse
        self._outputs: dict[str, dict[str, Origins]] = {
            table: {
                folded(name): frozenset({SourceColumn(table, name)})
                for name in engine().shape(rows).columns
            }
            for table, rows in warehouse.sources.items()
        }
        for model, sql in warehouse.sql.items():
            self._outputs[model] = self._read(sql, is_test=False)
        for test in tests:
            self._read(test.sql, is_test=True)

    def key_groups(self) -> list[list[SourceColumn]]:
        """The connected parts of the join graph."""
        groups: list[set[SourceColumn]] = []
        for pair in sorted(self.joins):
            joined = [group for group in groups if not group.isdisjoint(pair)]
            groups = [group for group in groups if group not in joined] + [set(pair).union(*joined)]
        return [sorted(group) for group in groups]

    def _read(self, sql: str, is_test: bool) -> dict[str, Origins]:
        schema: dict[str, object] = {
            name: dict.fromkeys(engine().shape(table).columns, "unknown")
            for name, table in self._warehouse.query(sql).inputs.items()
        }
        outputs: dict[str, Origins] = {}
        self._scopes: dict[int, dict[str, Origins]] = {}
        # On SQL that it knows only in part, sqlglot raises errors of any class.
        with suppress(Exception):
            tree = sqlglot.parse_one(sql, "duckdb")
            for table in tree.find_all(exp.Table):
                if table.db:  # `main.`, by which a table is told from a CTE of its name
                    schema[f"main.{table.name}"] = schema[table.name]
                    alias = table.alias or table.name
                    table.replace(exp.table_(f"main.{table.name}", quoted=True, alias=alias))
            quoted = {f'"{name}"': columns for name, columns in schema.items()}
            tree = qualify(tree, dialect="duckdb", schema=quoted, validate_qualify_columns=False)
            for scope in traverse_scope(tree):
                outputs = self._scopes[id(scope.expression)] = self._selected(scope)
                for node in scope.walk():
                    self._note(node, scope, is_test)
        return outputs

    def _selected(self, scope: Scope) -> dict[str, Origins]:
        query = scope.expression
        if isinstance(query, exp.SetOperation):
            left, right = (
                self._scopes.get(id(side.unnest()), {}) for side in (query.this, query.expression)
            )
            others = [*right.values(), *[frozenset[SourceColumn]()] * len(left)]
            return {
                name: ours | theirs
                for (name, ours), theirs in zip(left.items(), others, strict=False)
            }
        selects = query.selects if isinstance(query, exp.Select) else []
        return {folded(each.alias_or_name): self._origins(each, scope) for each in selects}

    def _origins(self, expression: exp.Expr, scope: Scope) -> Origins:
        """The source columns whose values, and not only whose truth, reach an expression."""
        found: Origins = frozenset()
        for node in _value_parts(expression):
            if isinstance(node, exp.Select):
                found = found.union(*self._scopes.get(id(node), {}).values())
            elif isinstance(node, exp.Column):
                found |= self._columns_of(node.table, scope).get(folded(node.name), frozenset())
        return found

    def _columns_of(self, alias: str, scope: Scope | None) -> dict[str, Origins]:
        if scope is None:
            return {}
        source = scope.sources.get(alias)
        if isinstance(source, Scope):
            return self._scopes.get(id(source.expression), {})
        if isinstance(source, exp.Table):
            return self._outputs.get(source.name.removeprefix("main."), {})
        return self._columns_of(alias, scope.parent)

    def _note(self, node: exp.Expr, scope: Scope, is_test: bool) -> None:
        if is_test and isinstance(node, exp.Group):
            self.unique |= self._origins(node, scope)
        if not is_test and isinstance(node, exp.Column) and node.find_ancestor(*_SENSITIVE):
            self.sensitive |= self._origins(node, scope)
        for left, right in _compared(node):
            ours, theirs = self._origins(left, scope), self._origins(right, scope)
            is_range = isinstance(node, (*_RANGES, exp.Between))
            pairs = {(a, b) for a in ours for b in theirs if a != b}
            (self.ranges if is_range else self.joins).update(pairs)
            for columns, other, others in ((ours, right, theirs), (theirs, left, ours)):
                if not others and (literal := other.find(exp.Literal, exp.Boolean)):
                    sign = "-" if isinstance(literal.parent, exp.Neg) else ""
                    for column in columns:
                        self.literals[column].add(f"{sign}{literal.this}")


def _compared(node: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    if isinstance(node, (*_COMPARISONS, *_RANGES)):
        yield node.this, node.expression
    elif isinstance(node, exp.Between):
        yield from ((node.this, node.args[end]) for end in ("low", "high"))
    elif isinstance(node, exp.In):
        query = node.args.get("query")
        yield from ((node.this, each) for each in ([query] if query else node.expressions))
    elif isinstance(node, exp.Case) and node.this:
        yield from ((node.this, branch.this) for branch in node.args["ifs"])


def _value_parts(node: exp.Expr) -> Iterator[exp.Expr]:
    yield node
    if isinstance(node, (exp.Select, exp.Count, exp.Predicate)):
        return
    for child in node.iter_expressions():
        is_condition = isinstance(node, (exp.If, exp.Case)) and child is node.this
        if not is_condition and (child is node.this or not isinstance(node, exp.Window)):
            yield from _value_parts(child)
