"""What stops an import before dbt has built anything, and what dbt is given."""

import os
import sys

import pytest
import yaml

from dataops_core.errors import UsageError
from pipeline_debug_env import import_dbt
from pipeline_debug_env.tasks.dbt.importing import build, profile
from tests.support.commands import dataops
from tests.support.dbt import write_files


def profiles(**output):
    return yaml.safe_dump(
        {"p": {"target": "dev", "outputs": {"dev": {"type": "duckdb", **output}}}}
    )


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("DBT_PROFILES_DIR", "DBT_PROFILE", "DBT_TARGET"):
        monkeypatch.delenv(name, raising=False)
    files = {"dbt_project.yml": "{name: shop, profile: p}", "profiles.yml": profiles()}
    return write_files(tmp_path / "shop", files)


def error_of(project, output=None, dbt_command="true", **options):
    with pytest.raises(UsageError) as error:
        import_dbt(project, output or project.parent / "p.pack", dbt_command=dbt_command, **options)
    return str(error.value)


def stand_in(folder, program):
    """A command line for a Python program in dbt's place."""
    (folder / "dbt.py").write_text(f"import os, pathlib, sys\n{program}")
    return f"'{sys.executable}' '{folder / 'dbt.py'}'"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (profiles(type="snowflake"), "uses the adapter 'snowflake'"),
        (profiles(path="md:shop"), "not a local DuckDB file"),
        (profiles(path="s3://bucket/shop.duckdb"), "not a local DuckDB file"),
        (profiles(remote={"host": "localhost"}), "not a local DuckDB file"),
        (profiles(attach=[{"path": "postgres:dbname=shop"}]), "not a local DuckDB file"),
        (profiles(attach=[{"path": "a.db", "type": "sqlite"}]), "attaches a sqlite database"),
        (profiles(attach=[{"path": "a", "options": {"type": "mysql"}}]), "attaches a mysql"),
        (profiles(attach=["a.duckdb"]), "needs a path"),
        (profiles(path="{{ env_var('NOT_SET_ANYWHERE') }}"), "variable NOT_SET_ANYWHERE"),
        (profiles(path="{{ oops"), "Cannot read '{{ oops'"),
        ("other: {}", "has no profile 'p'. It has: other."),
        ("p: {target: dev, outputs: {prod: {}}}", "has no target 'dev'. It has: prod."),
        ("p: [", "Cannot read"),
        ("", "holds no settings"),
    ],
    ids=range(14),
)
def test_a_profile_that_cannot_be_used(project, text, message):
    (project / "profiles.yml").write_text(text)
    assert message in error_of(project)


@pytest.mark.parametrize("output", [{}, {"path": ":memory:"}])
def test_a_warehouse_in_memory_becomes_a_file(project, tmp_path, output):
    (project / "profiles.yml").write_text(profiles(**output))
    databases = profile.copy_profile(project, tmp_path, None, None).databases
    copied = yaml.safe_load((tmp_path / "profiles.yml").read_text())[profile.NAME]
    assert copied["outputs"]["dev"]["path"] == str(databases["memory"])
    assert databases["memory"].is_relative_to(tmp_path)


def test_a_profile_is_looked_for_where_dbt_would(project, tmp_path):
    (project / "profiles.yml").unlink()
    assert f"no profiles.yml in {project}, {tmp_path / 'home/.dbt'}" in error_of(project)
    write_files(tmp_path, {"home/.dbt/profiles.yml": profiles(type="postgres")})
    assert "'postgres'" in error_of(project)


@pytest.mark.parametrize(
    ("setting", "message"),
    [("model-paths: [../models]", "model-paths names ../models"), ("macro-paths: m", "a list")],
)
def test_paths_that_the_copy_would_lack(project, setting, message):
    (project / "dbt_project.yml").write_text(f"profile: p\n{setting}")
    assert message in error_of(project)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-dbt", "There is no program 'no-such-dbt'. Install dbt-core and dbt-duckdb"),
        ("", "Bad --dbt-command"),
        ("'dbt", "Bad --dbt-command"),
        ("true", "wrote no manifest. Is it dbt?"),
        ("false", "dbt seed failed"),
    ],
)
def test_a_command_that_is_not_dbt(project, command, message):
    assert message in error_of(project, dbt_command=command)


def test_a_dbt_whose_python_is_gone(project, tmp_path):
    write_files(tmp_path, {"dbt": f"#!{tmp_path}/gone/python\n"})
    (tmp_path / "dbt").chmod(0o700)
    assert "Cannot run" in error_of(project, dbt_command=str(tmp_path / "dbt"))


def test_an_old_dbt(project, tmp_path):
    program = """
target = pathlib.Path(sys.argv[sys.argv.index("--target-path") + 1])
target.mkdir(exist_ok=True)
(target / "manifest.json").write_text('{"metadata": {}}')"""
    assert "1.6 or later" in error_of(project, dbt_command=stand_in(tmp_path, program))


def test_dbt_gets_a_copy_with_no_way_back_and_sends_no_usage_report(project, tmp_path):
    write_files(tmp_path, {"shared/a.sql": "", "shop/target/old": "", "shop/env/pyvenv.cfg": ""})
    for name, target in {"linked": "../shared", "up": "..", "here": ".", "gone": "x"}.items():
        (project / name).symlink_to(target)
    os.mkfifo(project / "pipe")
    program = """
pathlib.Path("linked/a.sql").write_text("changed")
print(*sorted(os.listdir()), os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"])
sys.exit(1)"""
    assert error_of(project, dbt_command=stand_in(tmp_path, program)).endswith(
        "\n  dataops_import dbt_project.yml linked profiles.yml false"
    )
    assert (tmp_path / "shared/a.sql").read_text() == ""


def test_a_project_or_a_database_that_is_too_large(project, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "MAX_COPIED_BYTES", 10)
    assert f"{project} holds over" in error_of(project)
    monkeypatch.setattr(profile, "MAX_COPIED_BYTES", 10)
    write_files(tmp_path, {"a.duckdb": "x" * 11, "shop/profiles.yml": profiles(path="../a.duckdb")})
    assert "a.duckdb is over" in error_of(project)


def test_an_output_that_cannot_be_written_is_refused_before_any_work(project, tmp_path):
    assert "there is no folder" in error_of(project, tmp_path / "missing/p.pack")
    for output in (project, project / "profiles.yml"):
        assert "is there and is not a pack" in error_of(project, output)
    assert (project / "profiles.yml").read_text() == profiles()


def test_too_few_faults_per_kind(project):
    assert "at least 1" in error_of(project, faults_per_kind=0)


def test_the_command_gives_an_error_as_one_line(tmp_path):
    run = dataops("import-dbt", tmp_path, "--output", tmp_path / "p.pack")
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert "is not a dbt project: it has no dbt_project.yml" in run.err
