"""The rows that an import adds, its hidden loads, and the faults that it keeps."""

import pytest

from dataops_core.engines.duckdb import difference, engine
from pipeline_debug_env.tasks.dbt.importing.lineage import Lineage
from pipeline_debug_env.tasks.dbt.pack.contents import spliced
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse
from tests.support.dbt import import_sql

# As they are, these rows have no null, no orphan and no amount of 50.
SOURCES = {
    "users": "select n as id, 'user ' || n as name from range(1, 5) t(n)",
    "orders": """select n as id, n % 4 + 1 as buyer, n * 12.0 as amount, n * 0.5 as tip,
        ['paid', 'open'][n % 2 + 1] as status, date '2024-01-01' + n::int as day
        from range(1, 9) t(n)""",
}
MODELS = {
    "staged": "select id, buyer as user_id, amount, tip, status, day from orders",
    "report": """select s.id, u.name, s.day, s.amount >= 50 as is_large, coalesce(s.tip, 0) as tip
        from staged s left join users u on u.id = s.user_id where s.status != 'void'""",
}
TESTS = {
    "unique": ("report", "select id from report group by id having count(*) > 1"),
    "priced": ("staged", "from staged where amount is null"),
}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    file = tmp_path_factory.mktemp("loads") / "p.pack"
    import_sql(file, SOURCES, MODELS, TESTS, faults_per_kind=2)
    return open_pack(file)


@pytest.fixture(scope="module")
def loads(pack):
    return [Warehouse(pack.sql, load) for load in pack.loads]


def values(warehouse, sql):
    return {row[0] for row in engine().select(warehouse.query(sql)).rows}


def test_columns_are_followed_back_to_their_sources(loads):
    lineage = Lineage(loads[0], [])
    assert lineage.key_groups() == [[("orders", "buyer"), ("users", "id")]]
    assert lineage.literals == {("orders", "amount"): {"50"}, ("orders", "status"): {"void"}}
    assert ("orders", "tip") in lineage.sensitive and ("users", "name") not in lineage.sensitive


@pytest.mark.parametrize(
    "case", ["tip is null", "buyer not in (select id from users)", "amount = 50", "status = 'void'"]
)
def test_every_load_has_the_awkward_cases(loads, case):
    assert all(values(load, f"from orders where {case}") for load in loads)


def test_the_users_own_rows_stay(loads):
    for name, sql in SOURCES.items():
        assert not values(loads[0], f"({sql}) except from {name}")


def test_no_added_row_fails_a_test(pack, loads):
    assert [load.failures(test) for load in loads for test in pack.project.tests] == [0] * 6


def test_hidden_loads_have_other_keys_and_times_and_the_same_matches(loads):
    visible, shifted, earlier = loads
    assert values(visible, "select id from users").isdisjoint(values(shifted, "from users"))
    assert values(visible, "select day from orders").isdisjoint(
        values(earlier, "select day from orders")
    )
    matches = [values(load, "select [count(*), count(name)] from report") for load in loads]
    assert matches == [matches[0]] * 3


def test_subtle_faults_are_kept_and_each_shows_on_a_hidden_load_too(pack, loads):
    kinds = {each.kind for each in pack.project.mutations}
    assert kinds >= {"outer_join_as_inner", "boundary_off_by_one", "null_default_dropped"}
    for each in pack.project.mutations:
        assert each.failed_model or each.failed_tests or each.figures
        if not each.failed_model:
            sql = spliced(pack.sql[each.model], each.splices)
            shows = [bool(difference(load[each.model], load.query(sql))) for load in loads]
            assert shows[0] and any(shows[1:]), each
