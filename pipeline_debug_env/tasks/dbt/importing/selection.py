"""Of many changes to the sources, keeps those under which the project stays healthy."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from dataops_core.engines.duckdb import Table, engine
from dataops_core.errors import InvalidAction
from pipeline_debug_env.tasks.dbt.importing.row_order import depends_on_order
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

# A row added to a dimension can multiply a model's rows, and every episode would pay for that.
_ROOM_FOR_ROWS = 2_000
# A failed condition gets fewer trials the more SQL each has to run.
_SQL_CHARS_RUN = 400_000
_FEWEST_TRIALS = 20


class Change(Protocol):
    @property
    def sources(self) -> frozenset[str]: ...


ChangeT = TypeVar("ChangeT", bound=Change)


@dataclass(frozen=True)
class Condition:
    # The nodes that it looks at.
    nodes: tuple[str, ...]
    test: Callable[[Warehouse], bool]

    def holds(self, warehouse: Warehouse) -> bool:
        try:
            return self.test(warehouse)
        except InvalidAction:
            return False


def health(
    warehouse: Warehouse,
    tests: Sequence[DataTest],
    graded: Sequence[str] = (),
    same_rows: bool = False,
) -> list[Condition]:
    """Every node builds, every test passes, and no graded model depends on the order of rows."""

    def conditions() -> Iterator[Condition]:
        for name in (*warehouse.sources, *warehouse.sql):
            count = engine().shape(warehouse[name]).row_count
            most = count * 3 // 2 + _ROOM_FOR_ROWS
            allowed = range(count, count + 1) if same_rows else range(min(count, 1), most)
            yield Condition((name,), partial(_has_rows, name, allowed))
            for test in tests:
                if test.node == name:
                    yield Condition(engine().references(test.sql), partial(_passes, test))
        for name in graded:
            yield Condition((name,), partial(_ignores_order, name))

    return list(conditions())


def harmless(
    changes: Sequence[ChangeT],
    apply: Callable[[Sequence[ChangeT]], Mapping[str, Table]],
    warehouse: Warehouse,
    conditions: Sequence[Condition],
    progress: Callable[[int, int], None],
) -> list[ChangeT]:
    """A condition that fails is bisected alone, so that only what it reads is built again."""
    kept = list(changes)

    def holds(condition: Condition, some: list[ChangeT]) -> bool:
        return condition.holds(warehouse.with_tables(apply(some)))

    settled = False
    while not settled:
        settled, changed = True, warehouse.with_tables(apply(kept))
        for done, condition in enumerate(conditions):
            progress(done, len(conditions))
            if condition.holds(changed):
                continue
            read = warehouse.upstream(condition.nodes)
            suspects = [each for each in kept if not each.sources.isdisjoint(read)]
            length = sum(len(warehouse.sql.get(name, "")) for name in read)
            trials = max(_FEWEST_TRIALS, _SQL_CHARS_RUN // (length + 1))
            cleared = _bisected(suspects, partial(holds, condition), trials)
            settled = settled and len(cleared) == len(suspects)
            kept = [each for each in kept if each in cleared or each not in suspects]
            changed = warehouse.with_tables(apply(kept))
    return kept


def _bisected(
    suspects: Sequence[ChangeT], holds: Callable[[list[ChangeT]], bool], trials: int
) -> list[ChangeT]:
    """Each source's changes are tried together, then in halves. What is never tried is dropped."""
    by_source: dict[frozenset[str], list[ChangeT]] = {}
    for each in suspects:
        by_source.setdefault(each.sources, []).append(each)
    good: list[ChangeT] = []
    groups = list(by_source.values())
    for _ in range(trials):
        if not groups:
            break
        group = max(groups, key=len)
        groups.remove(group)
        if holds(good + group):
            good += group
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return good


def _has_rows(name: str, allowed: range, warehouse: Warehouse) -> bool:
    return engine().shape(warehouse[name]).row_count in allowed


def _passes(test: DataTest, warehouse: Warehouse) -> bool:
    return warehouse.failures(test) == 0


def _ignores_order(model: str, warehouse: Warehouse) -> bool:
    return not depends_on_order(warehouse, model)
