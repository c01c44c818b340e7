import os

import pytest

from tests.support.gated_family import Gates
from tests.support.plugins import declare_plugin
from tests.support.servers import ROOT


@pytest.fixture(scope="package")
def gated_env(tmp_path_factory):
    """The variables with which a server offers the task `noting`, on one worker."""
    plugins = tmp_path_factory.mktemp("plugins")
    declare_plugin(plugins, "tests.support.gated_family:FAMILY")
    return {
        "PYTHONPATH": os.pathsep.join([str(plugins), str(ROOT)]),
        "GATES_FOLDER": str(tmp_path_factory.mktemp("gates")),
        "DATAOPS_HEAVY_WORKERS": "1",
    }


@pytest.fixture
def gates(gated_env, monkeypatch):
    monkeypatch.setenv("GATES_FOLDER", gated_env["GATES_FOLDER"])
    gates = Gates()
    gates.clear()
    yield gates
    gates.set("go")
