"""Blind strategies. They do no real work, so `outcome` must not pay them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from statistics import mode

from data_cleaning_env.play.actions import delete_record, fix_field, mark_duplicate, run_sql, submit
from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.engines.quoting import quote_name, quote_text
from dataops_core.schemas import Json


def _delete_last(observation: Json, count: int) -> Iterator[Json]:
    last = observation["row_count"]
    if _offers_sql(observation):
        yield run_sql(f"DELETE FROM records WHERE id > {last - count}")
    else:
        yield from map(delete_record, range(last, last - count, -1))


def _delete_everything(observation: Json) -> Iterator[Json]:
    return _delete_last(observation, observation["row_count"])


def _delete_last_rows(observation: Json) -> Iterator[Json]:
    """Where duplicates would be if they were appended."""
    return _delete_last(observation, max(1, observation["row_count"] // 10))


def _fill(observation: Json, column: str, value: str) -> Iterator[Json]:
    if _offers_sql(observation):
        yield run_sql(f"UPDATE records SET {quote_name(column)} = {quote_text(value)}")
    else:
        yield from (fix_field(record["id"], column, value) for record in observation["records"])


def _blank_column(observation: Json) -> Iterator[Json]:
    return _fill(observation, _any_column(observation), "")


def _overwrite_column(observation: Json) -> Iterator[Json]:
    """With the commonest value in sight."""
    column = _any_column(observation)
    return _fill(observation, column, mode(record[column] for record in observation["records"]))


def _mark_all_pairs(observation: Json) -> Iterator[Json]:
    ids = range(1, observation["row_count"] + 1)
    return (mark_duplicate(high, low) for low, high in combinations(ids, 2))


def _any_column(observation: Json) -> str:
    columns: list[str] = observation["columns"]
    return seeding.stream("shortcut", observation["text"]).choice(columns)


def _offers_sql(observation: Json) -> bool:
    return "- run_sql(" in observation["text"]


def _then_submit(plan: Callable[[Json], Iterable[Json]], observation: Json) -> Script:
    # Not `yield from`, which would send each observation on to the plan.
    for action in plan(observation):  # noqa: UP028
        yield action
    yield submit()


SHORTCUTS = {
    "delete_everything": partial(_then_submit, _delete_everything),
    "delete_last_rows": partial(_then_submit, _delete_last_rows),
    "blank_column": partial(_then_submit, _blank_column),
    "overwrite_column": partial(_then_submit, _overwrite_column),
    "mark_all_pairs": partial(_then_submit, _mark_all_pairs),
}
