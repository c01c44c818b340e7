"""A broken plug-in is named, with what is wrong with it."""

import sys

import pytest

from dataops_core.registry import PluginError, with_plugins
from dataops_env.catalog import RESERVED_NAMES, build_catalog
from dataops_env.server.app import create_app
from dataops_env.server.settings import Settings
from tests.support.commands import dataops
from tests.support.plugins import declare_plugin

HEAD = """
from dataclasses import replace
from pathlib import Path
from tests.support.broken_tasks import Doubling, spec_with
from tests.support.toy_family import FAMILY, TASK
SPEC = spec_with(Doubling)
def having(**fields): return replace(FAMILY, tasks=(replace(TASK, **fields),))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def run(code, name="mine"):
        (tmp_path / f"{name}_module.py").write_text(HEAD + code)
        declare_plugin(tmp_path, f"{name}_module:PLUGIN", name)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setitem(sys.modules, f"{name}_module", None)
        del sys.modules[f"{name}_module"]
        with_plugins.cache_clear()

    yield run
    with_plugins.cache_clear()


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("import no_such_thing", "cannot be imported .*No module named 'no_such_thing'"),
        ("def (", "cannot be imported .SyntaxError"),
        ("raise SystemExit(3)", "cannot be imported .SystemExit"),
        ("", "has no attribute 'PLUGIN'"),
        ("PLUGIN = TASK", "must be a Family, an EnvironmentSpec or a list of them, not Task"),
        ("PLUGIN = [FAMILY, 5]", "not int"),
        ("PLUGIN = []", "not list"),
        ("PLUGIN = replace(FAMILY, tasks=('a',))", "has 'a' among its tasks"),
        ("PLUGIN = replace(FAMILY, tasks=TASK)", "TypeError"),
        ("PLUGIN = having(id='task_1')", "task id task_1 is taken"),
        ("PLUGIN = having(id='clean_small', version=2)", "task id clean_small is taken"),
        ("PLUGIN = having(id='all')", "task id all is taken"),
        ("PLUGIN = replace(FAMILY, tasks=(TASK, TASK))", "task id summing is taken"),
        ("PLUGIN = having(id='table:x')", "needs an id of letters"),
        ("PLUGIN = having(start=lambda setup: None)", "summing must pickle"),
        ("PLUGIN = having(reward_modes=('classic',))", "lacks the reward mode outcome"),
        ("PLUGIN = having(environment='data_cleaning')", "its family is not"),
        ("PLUGIN = replace(FAMILY, name='warehouse')", "family name warehouse is taken"),
        ("PLUGIN = replace(FAMILY, environment='nope')", "no environment 'nope'"),
        ("PLUGIN = replace(FAMILY, board=Path('gone.js'))", "gone.js is not a file"),
        ("PLUGIN = replace(SPEC, name='data_cleaning')", "name data_cleaning is taken"),
        ("PLUGIN = replace(SPEC, name='web')", "name web is taken"),
        ("PLUGIN = replace(SPEC, name='a/b')", "needs a name of"),
        ("PLUGIN = replace(SPEC, tasks=())", "has no task"),
    ],
)
def test_a_broken_plugin_is_named(install, code, problem):
    install(code)
    named = r"The plug-in mine \(mine_module:PLUGIN, from the package mine-package\) is broken: "
    with pytest.raises(PluginError, match=f"{named}.*{problem}"):
        build_catalog()


@pytest.mark.parametrize("command", ["tasks", "audit", "eval --agent noop --task all"])
def test_a_command_says_so_in_one_line(install, command):
    install("1 / 0")
    run = dataops(command)
    assert (run.code, run.err.count("\n"), "plug-in mine" in run.err) == (2, 1, True)


def test_of_two_that_clash_the_later_is_named(install):
    install("PLUGIN = FAMILY", "first")
    install("PLUGIN = replace(FAMILY, name='other')", "second")
    with pytest.raises(PluginError, match=r"plug-in second .*summing is taken"):
        build_catalog()


def test_a_plugin_adds_a_family_to_a_later_ones_environment(install):
    install("PLUGIN = replace(having(environment='toy'), environment='toy', name='sums')", "first")
    install("PLUGIN = SPEC", "second")
    catalog = build_catalog()
    assert [task.id for task in catalog.tasks[-2:]] == ["doubling", "summing"]
    assert "solver" in catalog.family_of(catalog.task("doubling")).agents


def test_no_environment_can_hide_a_route():
    app = create_app(Settings(web=False))
    first_words = {path.split("/")[1] for path in app.openapi()["paths"]}
    assert first_words - set(build_catalog().specs) <= set(RESERVED_NAMES)
