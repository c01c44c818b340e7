"""One odd model, test or column never stops an import."""

import pytest

from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.dbt.importing import lineage, manifest, replay
from pipeline_debug_env.tasks.dbt.importing.row_order import depends_on_order
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse
from tests.support.dbt import import_sql, outcome

SALES = {"sales": "select n as id, n % 3 as shop, n * 1.5 as amount from range(1, 9) t(n)"}
TOTALS = {"totals": "select shop, max(amount) as most from sales group by shop"}

ODD_VALUES = {
    "nothing": "null",
    "no_items": "[]",
    "pair": "row(n, 'a')",
    "anything": "n::variant",
    "choice": "'a'::enum('a', 'b')",
    "either": "union_value(a := n)",
    "bits": "'101'::bit",
    "bytes": "'\\xFF\\x00'::blob",
    "lookup": "map {1.5: [n::hugeint << 70]}",
    "span": "interval 3 month",
    "place": "'POINT(0 0)'::geometry",
    "huge": "99999999999999999999999999999999999999::decimal(38, 0)",
    "tiny": "127::tinyint",
    "not_finite": "['nan', 'inf', '-inf'][n]::double",
    "never": "['infinity', '0001-01-01', '20000-01-01'][n]::date",
    "nanos": "timestamp_ns '2020-01-01 00:00:00.123456789'",
    "digits": "['٣', '007', '99999999999999999999999'][n]",
    "__n": "n",
    "r": "'it''s \" \\ ' || chr(0) || '😀'",
    'a "b".c': "n",
}


def imported(folder, sources=SALES, models=TOTALS, **options):
    report = import_sql(folder / "p.pack", sources, models, faults_per_kind=1, **options)
    return report, open_pack(folder / "p.pack")


def test_columns_of_every_type_and_with_any_value(tmp_path):
    names = ['"' + name.replace('"', '""') + '"' for name in ODD_VALUES]
    columns = ", ".join(map("{} as {}".format, ODD_VALUES.values(), names))
    counts = ", ".join(f"count({name})" for name in names)
    report, pack = imported(
        tmp_path,
        {"odd": f"select n as id, {columns} from range(1, 4) t(n)"},
        {
            "counted": f"select {counts} from odd",
            "joined": "select a.* from odd a join odd b on a.digits = b.digits and a.id >= 2",
            "ratios": "select id, 1 / (id - 1) as ratio from odd where never > date '2000-01-01'",
        },
    )
    assert report.models_left_out == {}
    assert report.added_rows > 10
    assert outcome(pack.path, "oracle", 0, fault_count=3) == 1


def test_odd_models_are_left_out_and_their_children_kept_as_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "MAX_ROWS", 100)
    models = {
        **TOTALS,
        "late": "select id, -to_days(id::int) as delay from sales",
        "after_late": "select id from late",
        "spine": "from range(101)",
        "lucky": "select random() as luck",
        "pivoted": "pivot sales on shop using sum(amount)",
        "ping": "select id from pong",
        "again": "from again",
        "fails_when_sorted": "select (first(id) + 126)::tinyint as a from sales",
    }
    # These two exist from an earlier run, which is how a circle can build.
    earlier = "create table pong as select 1 as id; create table again as select 1 as id"
    report, pack = imported(
        tmp_path, models=models | {"pong": "select id from ping"}, beforehand=earlier
    )
    assert {name: reason.split(":")[0] for name, reason in report.models_left_out.items()} == {
        "late": "its rows cannot be stored",
        "after_late": "it does not run without dbt",
        "spine": "it has over 100 rows",
        "lucky": "its SQL cannot be confined",
        "pivoted": "its SQL cannot be confined",
        "ping": "it reads its own earlier rows",
        "again": "it reads its own earlier rows",
        "fails_when_sorted": "its rows depend on the order of its inputs' rows",
    }
    assert "after_late" in pack.loads[0] and "late" not in pack.nodes
    assert outcome(pack.path, "oracle", 0) == 1


def test_a_model_too_slow_to_edit_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "_MODEL_SECONDS", 0.3)
    endless = "with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) from r"
    report, _ = imported(tmp_path, models={**TOTALS, "slow": (endless, "select 1")})
    assert report.models_left_out["slow"].endswith("it took too long.")


def test_a_model_that_sqlglot_cannot_follow_still_gets_faults(tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise AttributeError

    monkeypatch.setattr(lineage, "qualify", fail)
    assert imported(tmp_path)[0].faults["wrong_aggregate"] == 1


@pytest.mark.parametrize(
    "final", ["select first(most) as a from totals", "from totals where false"]
)
def test_the_parent_of_a_final_model_that_can_show_nothing_is_audited(tmp_path, final):
    _, pack = imported(tmp_path, models={**TOTALS, "final": final})
    assert "totals" in {figure.model for figure in pack.project.figures}


def test_no_hidden_load_makes_a_model_depend_on_the_order_of_rows(tmp_path):
    # No row passes the filter until the amounts are scaled.
    models = {**TOTALS, "any": "select first(id) as a from sales where amount * amount > id * 30"}
    _, pack = imported(tmp_path, models=models)
    assert not any(depends_on_order(Warehouse(pack.sql, load), "any") for load in pack.loads)


def test_a_test_fails_by_its_own_rule(tmp_path):
    tests = {
        "some": ("totals", "from totals", {"error_if": "= 0"}),
        "share": ("totals", "from totals", {"fail_calc": "avg(shop) / 9", "error_if": "> 0.2"}),
        "worded": ("totals", "from totals", {"fail_calc": "max(shop)::text", "error_if": "= '9'"}),
    }
    _, pack = imported(tmp_path, tests=tests)
    healthy = Warehouse(pack.sql, pack.loads[0])

    def failed(sql):
        broken = healthy.with_sql({"totals": sql})
        return [test.name for test in pack.project.tests if broken.failures(test)]

    assert failed(TOTALS["totals"]) == []
    assert failed("select 1 as shop where false") == ["some"]
    assert failed("select 2 as shop") == ["share"]
    assert failed("select 9 as shop") == ["share", "worded"]


def test_the_same_project_gives_the_same_pack_over_the_old_one(tmp_path):
    (tmp_path / "p.pack").touch()
    assert imported(tmp_path)[1].fingerprint == imported(tmp_path)[1].fingerprint
    assert [path.name for path in tmp_path.iterdir()] == ["p.pack"]


@pytest.mark.parametrize(
    ("sources", "models", "message"),
    [
        ({"sales": f"{SALES['sales']} where false"}, TOTALS, "No seed or source has any rows"),
        ({"sales": None}, {}, r"(?s)No seed or source .*sales: its rows cannot be stored"),
        (SALES, {"copied": "from sales"}, "No fault shows in any of the 1 SQL models"),
        (SALES, {"fixed": "select 1 + 2 as a"}, "No fault shows"),
        ({"big": "from range(11)"}, {"a": "from big"}, "big has over 10 rows. Import a sample"),
        ({**SALES, "more": "from range(9)"}, TOTALS, "The sources have over 10 rows"),
    ],
)
def test_a_project_that_makes_no_task_is_an_error(tmp_path, monkeypatch, sources, models, message):
    for module in (manifest, replay):
        monkeypatch.setattr(module, "MAX_ROWS", 10)
    with pytest.raises(UsageError, match=message):
        imported(tmp_path, sources, models)
    assert list(tmp_path.iterdir()) == []
