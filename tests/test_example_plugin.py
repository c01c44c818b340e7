"""examples/plugin, installed by pip into a folder that only the processes started here can see."""

import json
import os
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from jsonschema import Draft202012Validator
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, Visitor, running_chromium
from tests.support.commands import DATAOPS
from tests.support.plugins import declare_plugin
from tests.support.servers import ROOT, running_server
from tests.support.wire import call

TASKS = ("clean_loans", "pipeline_amounts", "order_jobs")
TASK_FLAGS = [f"--task={task}" for task in TASKS]
# A second plug-in, whose family brings a board, and whose classic mode must not upset /lite.
WITH_BOARD = """
from dataclasses import replace
from pathlib import Path
from dataops_example.scheduling import SCHEDULING, TASK
task = replace(TASK, id="own_board", reward_modes=("classic", "outcome"), starter=True)
board = Path(__file__).with_name("board.js")
FAMILY = replace(SCHEDULING.families[0], name="drawn", tasks=(task,), board=board)
"""
BOARD = """
export class Board {
  elements = [Object.assign(document.createElement("p"), { id: "own-board" })];
  stats() { return []; }
  show({ observation }) {
    this.elements[0].textContent = `${Object.keys(observation.needs).length} jobs`;
  }
}
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    subprocess.run([*pip, ROOT / "examples" / "plugin"], check=True)
    (site / "with_board.py").write_text(WITH_BOARD)
    (site / "board.js").write_text(BOARD)
    declare_plugin(site, "with_board:FAMILY")
    return {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}


@pytest.fixture(scope="module")
def served(env):
    with running_server(env=env) as server:
        yield server
        assert "Traceback" not in server.log(), server.log()


def run(env, *command):
    ran = subprocess.run(command, env={**os.environ, **env}, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran


def outcomes(env, *flags):
    ran = run(env, DATAOPS, "eval", "--episodes=2", "--json", *flags)
    return {each["task_id"]: each["outcome_mean"] for each in json.loads(ran.stdout)["results"]}


def test_its_tasks_pass_the_audit(env):
    report = run(env, DATAOPS, "audit", "--episodes=3", *TASK_FLAGS).stdout
    rows = [line.split() for line in report.splitlines()]
    assert {row[0] for row in rows if row[1:3] == ["ceiling", "pass"]} == set(TASKS)
    assert "unclear" not in report


def test_its_tasks_are_evaluated_replayed_and_exported(env, tmp_path):
    log = tmp_path / "log.jsonl"
    assert outcomes(env, "--agent=oracle", *TASK_FLAGS, "--log", log) == dict.fromkeys(TASKS, 1)
    assert "6 of 6" in run(env, DATAOPS, "replay", log).stdout
    chat = json.loads(run(env, DATAOPS, "export", log).stdout.splitlines()[-1])
    assert chat["tools"][0]["function"]["parameters"]["properties"]["order"]["type"] == "array"
    assert len(chat["messages"][-1]["tool_calls"][0]["function"]["arguments"]["order"]) == 8


def test_several_workers_serve_its_tasks_over_ws(env, tmp_path):
    with running_server("--workers=2", "--journal", tmp_path / "journal", env=env) as server:
        played = outcomes(env, "--agent=oracle", *TASK_FLAGS, "--url", server.url)
        assert played == dict.fromkeys(TASKS, 1)


def test_the_third_environment_has_rest_routes_schemas_and_tools(served):
    first = call(served, "POST", "/scheduling/reset", json={"seed": 1}).json()
    order = list(TopologicalSorter(first["observation"]["needs"]).static_order())
    action = {"action_type": "submit_order", "order": order}
    body = {"session_id": first["session_id"], "action": action}
    last = call(served, "POST", "/step", json=body).json()
    assert (last["reward"], last["done"]) == (1, True)
    schemas = call(served, "GET", "/schema").json()
    Draft202012Validator(schemas["action"]).validate(action)
    Draft202012Validator(schemas["observation"]).validate(last["observation"])
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    tools = call(served, "POST", "/mcp", json=listing).json()["result"]["tools"]
    assert tools[-1]["inputSchema"]["properties"]["order"]["items"] == {"type": "string"}
    assert len(call(served, "POST", "/baseline").json()["baseline_scores"]) == 6
    assert call(served, "POST", "/scheduling/baseline").json() == {"baseline_scores": []}
    assert call(served, "GET", "/scheduling/openapi.json").status_code == 200


def test_python_programs_reach_its_tasks(env, served):
    script = f"""
from data_cleaning_env import DataCleaningEnvironment
from dataops_env.client import DataopsAction, DataopsEnv
from dataops_env.trainers.trl import tools_for

assert "loan_no" in DataCleaningEnvironment("clean_loans").reset(seed=1).columns
with DataopsEnv(base_url={served.url!r}).sync() as env:
    jobs = list(env.reset(task_id="order_jobs", seed=1).observation.needs)
    last = env.step(DataopsAction(action_type="submit_order", order=jobs))
    assert last.observation.grade.outcome == 0
    assert env.state().done
tools = tools_for("order_jobs")()
tools.reset(seed=1)
assert tools.submit_order(order=jobs).startswith("Submitted")
"""
    run(env, sys.executable, "-c", script)


@pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
def test_the_playground_has_a_plain_board_and_a_familys_own(served):
    reset = call(served, "POST", "/reset", json={"task_id": "order_jobs", "seed": 5}).json()
    order = list(TopologicalSorter(reset["observation"]["needs"]).static_order())
    with running_chromium() as browser:
        visitor = Visitor(browser, served.url)
        visitor.choose("clean_loans", 1)
        expect(visitor.cell(1, "loan_no")).to_be_visible()
        visitor.tab("Scheduling")
        visitor.choose("order_jobs", 5)
        for typed, status in (
            ("<b>x</b>", "Bad order in '<b>x</b>'"),
            (json.dumps(order), "Every job ran"),
        ):
            visitor.control("order").fill(typed)
            visitor.press("Send")
            expect(visitor.shown(".status")).to_contain_text(status)
        expect(visitor.stat("Outcome")).to_have_text("1.0000")
        expect(visitor.control("order")).to_have_count(0)
        visitor.choose("own_board")
        expect(visitor.shown("#own-board")).to_have_text("8 jobs")
        lite = Visitor(browser, served.url, "/lite")
        expect(lite.page.locator('#task option[value="task_1"]')).to_have_count(1)
        offered = lite.page.locator("#task option").evaluate_all("all => all.map(o => o.value)")
        assert not {"order_jobs", "own_board"} & set(offered)
        assert visitor.faults + lite.faults == []
