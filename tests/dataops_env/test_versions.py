"""`ID@VERSION` names a version wherever a task id is taken."""

import json
import os
from dataclasses import replace

import httpx
import pytest

from data_cleaning_env import DataCleaningEnv, DataCleaningEnvironment
from dataops_core.errors import UsageError
from dataops_env import catalog
from dataops_env.cli.baselines import inference_app
from dataops_env.client import DataopsEnv
from dataops_env.learning import Learner
from dataops_env.trainers.trl import dataset_rows, tools_for
from dataops_env.web import jobs
from pipeline_debug_env import PipelineDebugEnv
from tests.support import two_versions as toy
from tests.support.commands import dataops, log_lines, table_flag
from tests.support.plugins import declare_plugin
from tests.support.servers import ROOT, running_server


@pytest.fixture
def both(monkeypatch):
    monkeypatch.setattr(catalog, "ENVIRONMENTS", [*catalog.ENVIRONMENTS, toy.SPEC])
    return catalog.build_catalog()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    declare_plugin(folder, "tests.support.two_versions:SPEC")
    with running_server(env={"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}) as server:
        yield f"http://127.0.0.1:{server.port}"


def outcomes(run):
    assert run.code == 0, run.err
    return [(each["task_version"], each["episodes"], each["outcome_mean"]) for each in run.results]


@pytest.mark.parametrize(
    ("reset", "version"),
    [
        ({"task_id": "doubling"}, 2),
        ({"task_id": "doubling@1"}, 1),
        ({"task_id": "doubling@2"}, 2),
        ({"task_id": "doubling@1", "task_version": 1}, 1),
    ],
)
def test_a_reset_plays_the_version_named(both, reset, version):
    state = both.reset(**reset).state()
    assert (state["task_id"], state["task_version"]) == ("doubling", version)


@pytest.mark.parametrize(
    ("reset", "message"),
    [
        ({"task_id": "doubling@3"}, "doubling has no task_version 3. Valid: 1, 2"),
        ({"task_id": "doubling@1", "task_version": 2}, "name different versions"),
        ({"task_id": "halving@1"}, "Unknown task"),
        *(
            ({"task_id": f"doubling@{bad}"}, "Bad version")
            for bad in ("", "v1", "-1", "1@1", "²", "1\n", "9" * 5000)
        ),
    ],
)
def test_a_bad_version_is_refused(both, reset, message):
    with pytest.raises(UsageError, match=message):
        both.prepare(reset)


def test_a_class_in_process_keeps_the_version_that_it_was_made_for(both):
    first = both.task("clean_small")
    env = DataCleaningEnvironment("clean_small@1", tables=[replace(first, version=2)])
    assert (env.reset(seed=1).task_id, env.state.task_version) == ("clean_small", 1)
    env.reset(seed=1, task_id="clean_small")
    assert env.state.task_version == 2
    assert PipelineDebugEnv("task_2@1").reset() == PipelineDebugEnv("task_2").reset()


def test_over_a_websocket(url):
    with DataopsEnv(base_url=url).sync() as env:
        assert env.reset(task_id="doubling@1").observation.task_id == "doubling"
        assert env.state().task_version == 1
    with DataCleaningEnv(base_url=url).sync() as env:
        # With its version, a starter still plays its worked example.
        name = "easy_format_standardization"
        assert env.reset(task_id=f"{name}@1").observation == env.reset(task_id=name).observation


@pytest.mark.parametrize(
    ("query", "body", "version"),
    [
        (None, "doubling@1", 1),
        ("doubling@1", None, 1),
        ("doubling", "doubling@1", 1),
        ("doubling@1", "doubling", 1),
        ("doubling@1", "doubling@2", None),
    ],
)
def test_over_rest(url, query, body, version):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        answer = client.post(
            "/reset", params={"task_id": query} if query else {}, json={"task_id": body}
        )
        if version is None:
            assert "different tasks or versions" in answer.text
        else:
            assert client.get("/state").json()["task_version"] == version


@pytest.mark.parametrize("remote", [False, True])
def test_two_versions_in_one_run_do_not_mix(both, url, remote, tmp_path):
    line = "eval --agent solver --task doubling@1 --task doubling --task doubling@2 --episodes 3"
    line += f" --url {url}" * remote
    assert outcomes(dataops(line, "--json")) == [(1, 3, 1), (2, 3, 0)]
    printed = dataops(line, "--report", tmp_path / "report.html").out
    for text in (printed, (tmp_path / "report.html").read_text()):
        assert "doubling@1" in text
        assert "doubling@2" in text


def test_options_are_those_of_the_version(both):
    line = "eval --agent solver --episodes 1 --json --option marks=a --task"
    assert outcomes(dataops(line, "doubling@1")) == [(1, 1, 1)]
    assert "Unknown option" in dataops(line, "doubling").err


@pytest.mark.parametrize("name", ["doubling", "all"])
def test_a_resumed_log_keeps_its_version(name, monkeypatch, tmp_path):
    log = tmp_path / "run.jsonl"
    monkeypatch.setattr(catalog, "ENVIRONMENTS", [toy.spec_of(toy.FIRST)])
    dataops(f"eval --agent solver --task {name} --episodes 2 --log", log)
    monkeypatch.setattr(catalog, "ENVIRONMENTS", [toy.SPEC])
    resumed = dataops(f"eval --agent solver --task {name} --episodes 3 --json --log", log)
    assert outcomes(resumed) == [(1, 3, 1)]
    assert "Playing doubling@1, as the log did" in resumed.err
    assert [line["task_version"] for line in log_lines(log)] == [1, 1, 1]
    # Naming the newest, or another agent, starts another run in the same log.
    for line in ("--agent solver --task doubling@2", f"--agent oracle --task {name}"):
        assert outcomes(dataops(f"eval {line} --episodes 1 --json --log", log))[0][0] == 2


def test_a_run_of_two_versions_resumes_with_both(both, tmp_path):
    flags = ("--agent=solver", "--episodes=1", "--json", "--log", tmp_path / "run.jsonl")
    dataops("eval --task doubling@1", *flags)
    assert outcomes(dataops("eval --task doubling@1 --task doubling", *flags)) == [
        (1, 1, 1),
        (2, 1, 0),
    ]


def test_replay_and_export_use_the_logged_version(both, tmp_path):
    log = tmp_path / "run.jsonl"
    dataops("eval --agent oracle --task doubling@1 --task doubling@2 --episodes 1 --log", log)
    assert "2 of 2 episodes are the same" in dataops("replay", log).out
    examples = map(json.loads, dataops("export", log).out.splitlines())
    tools = [each["tools"][0]["function"]["description"] for each in examples]
    assert tools == [task.actions[0].description for task in (toy.FIRST, toy.SECOND)]


def test_the_audit_checks_each_version(both):
    run = dataops("audit --task doubling@1 --task doubling@2 --episodes 5")
    rows = [line.split()[:3] for line in run.out.splitlines()]
    assert [row for row in rows if "FAIL" in row] == [["doubling@2", "solver", "FAIL"]]
    assert ["doubling@1", "solver", "pass"] in rows


def test_the_command_line(tmp_path):
    line = "eval --agent oracle --episodes 1 --json --task"
    assert outcomes(dataops(line, "table:cities@1", table_flag(tmp_path))) == [(1, 1, 1)]
    for name, message in [
        ("task_1@2", "Valid: 1"),
        ("task_1@x", "Bad version"),
        ("all@1", "no version"),
    ]:
        run = dataops(line, name)
        assert run.code == 2
        assert message in run.err
    assert (
        dataops("task_1@1", program=inference_app).out
        == dataops("task_1", program=inference_app).out
    )


def test_trainers(both):
    (row,) = dataset_rows("doubling@1", 1, marks=["a"])
    for tools, given in [(tools_for("doubling")(), row), (tools_for("doubling@1")(), {"seed": 0})]:
        tools.answer(number=2 * int(tools.reset(**given)))
        assert tools.get_reward() == 1
    assert Learner("easy_format_standardization@1").reference("oracle") == 1


def test_inspect(both):
    pytest.importorskip("inspect_ai")
    from dataops_env.trainers.inspect import any_task

    assert [any_task(name, episodes=1).version for name in ("doubling@1", "doubling")] == [1, 2]


def test_the_playground_plays_the_version_named(both):
    assert jobs.more_outcomes(both.task("doubling@1"), "solver", 1, [])["mean"] == 1
