"""The tests that a team has written: on some nodes only, and some of them out of date."""

from random import Random

from pipeline_debug_env.dag.pipeline import DataTest
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.parts.builder import Spec
from pipeline_debug_env.tasks.warehouse.parts.formulas import literals
from pipeline_debug_env.tasks.warehouse.parts.sources import Source

_TESTED_SHARE = 0.35


def upheld_tests(spec: Spec, rng: Random) -> tuple[DataTest, ...]:
    """Tests of what the contract promises, which a healthy node passes. Most nodes have none."""
    if rng.random() >= _TESTED_SHARE:
        return ()
    required = [column.name for column in spec.columns if column.required]
    tests = [_unique(spec.name, spec.grain), _not_null(spec.name, rng.choice(required))]
    if isinstance(spec, Source):
        fields = spec.with_role("category", "label")
        tests += [_accepted(spec.name, field.name, field.allowed) for field in fields]
    return tuple(rng.sample(tests, rng.randint(1, 2)))


def outdated_test(spec: Spec, healthy: Run, rng: Random) -> DataTest | None:
    """A test of what was once true of the node, which fails though the contract is kept."""
    ids = [column.name for column in spec.columns if column.name.endswith("_id")]
    tests = [_unique(spec.name, (name,)) for name in ids if (name,) != spec.grain]
    amounts = [column.name for column in spec.columns if column.type == "REAL"]
    if amounts:
        ((limit,),) = healthy.query(f"select cast(avg({amounts[-1]}) as int) from {spec.name}")
        sql = f"select * from {spec.name} where {amounts[-1]} > {limit or 0}"
        tests.append(DataTest(f"accepted_range_{amounts[-1]}", sql))
    if isinstance(spec, Source):
        tests += [_not_null(spec.name, field.name) for field in spec.fields if not field.required]
        fields = spec.with_role("category")
        tests += [_accepted(spec.name, field.name, field.allowed[1:]) for field in fields]
    rng.shuffle(tests)
    return next((test for test in tests if healthy.failures(test)), None)


def _unique(table: str, columns: tuple[str, ...]) -> DataTest:
    names = ", ".join(columns)
    sql = f"select {names} from {table} group by {names} having count(*) > 1"
    return DataTest(f"unique_{'_'.join(columns)}", sql)


def _not_null(table: str, column: str) -> DataTest:
    return DataTest(
        f"not_null_{column.lstrip('_')}", f"select * from {table} where {column} is null"
    )


def _accepted(table: str, column: str, values: tuple[str, ...]) -> DataTest:
    sql = f"select * from {table} where {column} not in {literals(values)}"
    return DataTest(f"accepted_values_{column}", sql)
