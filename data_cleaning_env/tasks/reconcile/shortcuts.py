"""Blind strategies, which must not pay. Each knows the listings of the tables, and no row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from data_cleaning_env.agents.datasets import listed_table
from data_cleaning_env.play.actions import run_sql, submit
from data_cleaning_env.tasks.reconcile.dictionary import read_schema
from data_cleaning_env.tasks.reconcile.model import Formula, Lookup, Schema
from dataops_core.agent import Script, scripted
from dataops_core.engines.quoting import quote_name
from dataops_core.schemas import Json


def _play(statements: Callable[[Schema], Iterable[str]], observation: Json) -> Script:
    for statement in statements(read_schema(list(map(listed_table, observation["tables"])))):
        yield run_sql(statement)
    yield submit()


def _list(names: Iterable[str], table: str = "") -> str:
    return ", ".join(f"{table}{quote_name(name)}" for name in names)


def _key(schema: Schema) -> Sequence[str]:
    return schema.key or [name for name in schema.names if name != schema.feed]


def _keep_first(schema: Schema, by: Iterable[str]) -> str:
    table = quote_name(schema.table)
    firsts = f"SELECT min(id) FROM {table} GROUP BY {_list(by) or 'NULL'}"
    return f"DELETE FROM {table} WHERE id NOT IN ({firsts})"


def delete_all(schema: Schema) -> Iterator[str]:
    yield f"DELETE FROM {quote_name(schema.table)}"


def merge_all(schema: Schema) -> Iterator[str]:
    """Takes rows that share all but the first part of the key for one."""
    yield _keep_first(schema, _key(schema)[1:])


def key_dedupe(schema: Schema) -> Iterator[str]:
    yield _keep_first(schema, _key(schema))


def majority_vote(schema: Schema) -> Iterator[str]:
    """Each column that other columns should decide takes its commonest value among like rows."""
    table = quote_name(schema.table)
    votes = [(each.on, each.column) for each in schema.dependencies]
    votes += [(tuple(each.on), copy) for each in schema.lookups for copy in each.copies]
    for on, name in votes:
        column, keys = quote_name(name), _list(on)
        place = f"row_number() OVER (PARTITION BY {keys} ORDER BY count(*) DESC, {column})"
        yield (
            f"UPDATE {table} AS t SET {column} = v.{column} FROM (SELECT {keys}, {column}, "
            f"{place} AS vote_place FROM {table} WHERE {column} NOTNULL GROUP BY {keys}, {column})"
            f" AS v WHERE vote_place = 1 AND ({_list(on, 't.')}) = ({_list(on, 'v.')})"
        )


def load_held(schema: Schema) -> Iterator[str]:
    if schema.held:
        table, names, key = quote_name(schema.table), _list(schema.names), _list(_key(schema))
        yield (
            f"INSERT INTO {table} ({names}) SELECT {names} FROM {quote_name(schema.held)} "
            f"WHERE ({key}) NOT IN (SELECT {key} FROM {table})"
        )


def _looked_up(schema: Schema, lookup: Lookup, name: str) -> str:
    match = f"({_list(lookup.on, 't.')}) = ({_list(lookup.on.values(), 'r.')})"
    if lookup.valid and schema.date:
        first, last = map(quote_name, lookup.valid)
        match += f" AND t.{quote_name(schema.date)} BETWEEN r.{first} AND r.{last}"
    source = f"{quote_name(lookup.table)} AS r WHERE {match}"
    return (
        f"coalesce((SELECT r.{quote_name(lookup.copies[name])} FROM {source}), {quote_name(name)})"
    )


def _minutes(clock: str) -> str:
    return f"({clock} / 100 * 60 + {clock} % 100)"


def _calculated(
    schema: Schema, formula: Formula, cells: dict[str, str], clocks: bool
) -> tuple[str, str]:
    """A formula's result from its operands. Of a clock and its delay, either may be trusted."""
    names = (formula.target, formula.left, formula.right)
    target, left, right = (cells.get(name, quote_name(name)) for name in names)
    field, start = schema.fields[schema.names.index(formula.target)], _minutes(left)
    if field.role == "clock" and clocks:
        end = f"(({start} + {right} + 1440) % 1440)"
        return formula.target, f"coalesce({end} / 60 * 100 + {end} % 60, {target})"
    if field.role == "clock":
        return (
            formula.right,
            f"coalesce(({_minutes(target)} - {start} + 1680) % 1440 - 240, {right})",
        )
    result = f"round({left} {formula.operator} {right}, {field.decimals})"
    return formula.target, f"coalesce(CAST({result} AS {field.type}), {target})"


def blind_update(
    schema: Schema, lookups: bool, formulas: bool, clocks: bool = False
) -> Iterator[str]:
    """One UPDATE that makes every row keep the stated rules, with no look at the totals."""
    cells = {
        name: _looked_up(schema, lookup, name)
        for lookup in (schema.lookups if lookups else ())
        for name in lookup.copies
    }
    cells |= dict(
        [_calculated(schema, each, cells, clocks) for each in schema.formulas if formulas]
    )
    if cells:
        assignments = ", ".join(f"{quote_name(name)} = {value}" for name, value in cells.items())
        yield f"UPDATE {quote_name(schema.table)} AS t SET {assignments}"


_STATEMENTS: dict[str, Callable[[Schema], Iterable[str]]] = {
    "delete_all": delete_all,
    "merge_all": merge_all,
    "key_dedupe": key_dedupe,
    "majority_vote": majority_vote,
    "load_held": load_held,
    "blind_update": partial(blind_update, lookups=True, formulas=True),
    "blind_clocks": partial(blind_update, lookups=True, formulas=True, clocks=True),
    "blind_lookups": partial(blind_update, lookups=True, formulas=False),
    "blind_formulas": partial(blind_update, lookups=False, formulas=True),
}
SHORTCUTS = scripted({name: partial(_play, each) for name, each in _STATEMENTS.items()})
