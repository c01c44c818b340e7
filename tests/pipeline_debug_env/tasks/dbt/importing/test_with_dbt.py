"""Imports that run dbt. Each run takes seconds, so tests share them."""

import json
import re
import tempfile
from types import SimpleNamespace

import pytest

from pipeline_debug_env import import_dbt
from pipeline_debug_env.tasks.dbt.pack.file import open_pack
from tests.support import awkward_project
from tests.support.commands import dataops
from tests.support.dbt import dbt_command, outcome, public_project, single_run_command, write_files

SMALL = {
    "dbt_project.yml": "{name: small, profile: small, macro-paths: []}",
    "elsewhere/profiles.yml": """
small:
  target: cloud
  outputs: {cloud: {type: snowflake}, local: {type: duckdb, path: ":memory:"}}""",
    "models/totals.sql": "select {{ var('column') }}_on_{{ target.name }}",
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """The home, the temporary folder, the project and its warehouse are all in `watched`."""
    dbt, watched = dbt_command(), tmp_path_factory.mktemp("user") / "Zoë's files"
    project = awkward_project.write(watched)
    pack, stages = watched.with_name("awkward.pack"), []
    for name in ("home", "tmp"):
        (watched / name).mkdir()
    before = contents(watched)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(watched / "home"))
        patch.setenv("TZ", "Asia/Tokyo")
        patch.setenv("DBT_TARGET_PATH", str(watched / "target"))
        patch.setattr(tempfile, "tempdir", str(watched / "tmp"))
        report = import_dbt(
            project,
            pack,
            dbt_command=dbt,
            variables=json.dumps({"export": str(watched / "exported.parquet")}),
            faults_per_kind=1,
            progress=lambda *told: stages.append(told),
        )
    after = contents(watched)
    return SimpleNamespace(
        pack=open_pack(pack), report=report, before=before, after=after, stages=stages
    )


def test_nothing_of_the_users_is_changed_and_nothing_is_left_behind(awkward):
    assert awkward.after == awkward.before


def test_the_report_says_what_was_left_out_and_why(awkward):
    models = dict(awkward.report.models_left_out)
    assert "retired does not exist" in models.pop("retired")
    assert models == {
        "in_python": "it is a Python model",
        "history": "it is a snapshot",
        "by_macro": "its SQL cannot be confined: The function 'twice' is not available.",
        "hooked": "without dbt's hooks and settings, it has wrong values in amount",
        "any_order": "its rows depend on the order of its inputs' rows",
        "none_yet": "it is empty",
    }
    assert awkward.report.tests_left_out == {
        "arithmetic": "it reads no model or source",
        "all_are_paid": "it fails already",
        "uses_the_macro": "it does not run on the models that were kept",
    }
    assert models.keys().isdisjoint(each.model for each in awkward.pack.project.mutations)


def test_every_other_model_and_test_is_kept(awkward):
    assert awkward.pack.sql.keys() == set(map(str.lower, awkward_project.MODELS)) - {
        "by_macro",
        "hooked",
    }
    assert awkward.pack.loads[0].keys() == {
        *("shop_orders", "crm_customers", "rates", "countries", "fees"),
        *("in_python", "history", "by_macro", "hooked"),
    }
    assert {test.name for test in awkward.pack.project.tests} == {
        *("unique_orders_order_id", "not_null_orders_order_id", "small_orders_are_known"),
        *("little_is_owed", "paid_is_positive"),
    }


def test_the_sql_is_the_authors_with_bare_names(awkward):
    sql = {name: " ".join(text.split()) for name, text in awkward.pack.sql.items()}
    assert sql["paid_by_customer"].endswith(
        "WITH totals AS ( SELECT customer_id, SUM(amount) AS spent FROM paid GROUP BY 1 ) "
        "SELECT * FROM totals"
    )
    assert sql["customers"].startswith("select c.id")
    assert "from main.orders)" in sql["order"]
    assert 'from customers as "dim_customer" join rates using' in sql["by_country"]
    assert sql["daily"] == "select order_id, amount / 2 as half from orders"
    assert f"date '{awkward.pack.project.run_date}'" in sql["aged"]
    assert "'a\n\n        b'" in awkward.pack.sql["nested"]


def test_docs_are_kept(awkward):
    assert awkward.pack.nodes["shop_orders"].description == "Commandes reçues"
    assert awkward.pack.nodes["orders"].columns == {"order_id": "The order's key."}


def test_progress_follows_dbts_own_steps(awkward):
    assert ("dbt seed", 1, 1) in awkward.stages
    assert len({done for stage, done, _ in awkward.stages if stage == "dbt build"}) > 10


@pytest.mark.parametrize("seed", range(3))
def test_the_awkward_project_plays(awkward, seed):
    assert [outcome(awkward.pack.path, agent, seed) for agent in ("noop", "oracle")] == [0, 1]


def test_every_flag_reaches_dbt_and_a_failed_build_is_quoted_and_writes_no_pack(tmp_path):
    project, pack = write_files(tmp_path / "small", SMALL), tmp_path / "small.pack"
    run = dataops(
        "import-dbt --target local --vars '{column: missing}'",
        *(project, "--output", pack, "--profiles-dir", project / "elsewhere"),
        *("--dbt-command", single_run_command()),
    )
    assert run.code == 2
    assert re.search(r"(?s)dbt build failed.*model totals.*missing_on_local", run.err)
    assert not pack.exists()


def test_jaffle_shop_imports_whole_and_plays(tmp_path):
    project, pack = public_project("jaffle_shop", tmp_path), tmp_path / "jaffle shop.pack"
    flags = "--output", pack, "--dbt-command", dbt_command()
    run = dataops("import-dbt --faults-per-kind 2", project, *flags)
    assert run.code == 0, run.err
    wrote, verified, advice = run.out.splitlines()
    assert "5 models, 3 sources and 20 tests" in wrote
    assert verified.startswith("Verified")
    assert "dbt build...\n" in run.err
    flag = advice.removeprefix("Play it with: dataops serve ")
    played = dataops(f"eval {flag} --task dbt:jaffle_shop --agent oracle --episodes 3 --json")
    assert [each["outcome_mean"] for each in played.results] == [1]
