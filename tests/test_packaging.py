"""What leaves the checkout: the wheel, and the folder for a Space."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from openenv.cli._cli_utils import validate_env_structure

from tests.support.servers import ROOT, Server, free_port
from tests.support.wire import call

PACKAGES = {"dataops_core", "data_cleaning_env", "pipeline_debug_env", "dataops_env"}


def test_the_wheel_has_every_file_of_the_packages_and_serves(tmp_path):
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path)))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    assert shipped == {
        path.relative_to(ROOT).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    port = free_port()
    command = [
        sys.executable,
        "-c",
        "from dataops_env.cli import main; main()",
        "serve",
        "--no-web",
    ]
    env = {"PYTHONPATH": str(tmp_path / "site"), "PORT": str(port)}
    with Server(command, port, env, cwd=tmp_path) as server:
        assert call(server, "POST", "/reset", json={"task_id": "clean_small"}).status_code == 200
        assert call(server, "GET", "/lite").status_code == 200


def test_the_engine_and_the_commands_load_without_gradio():
    script = "import sys, dataops_env.cli, dataops_env.api.app; sys.exit('gradio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == os.EX_OK


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_space_stages_what_openenv_push_wants(tmp_path):
    space = tmp_path / "space"
    subprocess.run(["make", "space", f"SPACE={space}"], cwd=ROOT, check=True, capture_output=True)
    validate_env_structure(space)
    assert PACKAGES | {"constraints.txt"} <= {path.name for path in space.iterdir()}
    front_matter = yaml.safe_load((space / "README.md").read_text().split("---")[1])
    assert (front_matter["sdk"], front_matter["base_path"]) == ("docker", "/web")
    assert f"PORT={front_matter['app_port']}" in (space / "Dockerfile").read_text()


def test_the_manifest_has_the_packages_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert yaml.safe_load((ROOT / "openenv.yaml").read_text())["version"] == project["version"]
