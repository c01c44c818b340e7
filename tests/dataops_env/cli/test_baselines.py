import re
import subprocess
import sys

from dataops_env.catalog import build_catalog
from dataops_env.cli.baselines import inference_app
from dataops_env.evaluation.run.baseline import baseline_scores
from tests.support.chat_endpoint import ChatEndpoint, calls, fails, in_turn
from tests.support.commands import dataops
from tests.support.servers import ROOT


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def test_the_runner_prints_each_starters_score():
    rows = [line.split()[:2] for line in python("-m", "server.baseline_runner").splitlines()[2:]]
    scores = baseline_scores(build_catalog())
    assert rows == [[entry["task_id"], f"{entry['score']:.4f}"] for entry in scores]
    assert len(rows) == 6


def test_the_trace_has_each_step_and_both_causes():
    trace = python("baseline_inference.py", "task_1")
    tags = re.findall(r"^\[([A-Z]+)", trace, re.MULTILINE)
    assert (tags[0], tags[-1], len(tags)) == ("START", "END", trace.count("\n"))
    steps = re.findall(r"\[STEP (\d+)\] action=\{.*\} reward=(\S+) total=(\S+)", trace)
    assert [int(number) for number, _, _ in steps] == list(range(1, tags.count("STEP") + 1))
    assert round(sum(float(reward) for _, reward, _ in steps), 2) == float(steps[-1][2])
    assert "Predicted root cause: A_source\n[INFO] True root cause: A_source" in trace
    assert "Grade: score=1.0000" in trace


def test_a_model_plays_all_six_starters(monkeypatch):
    def script(request):
        if request["tools"][0]["function"]["name"] == "fix_field":
            return calls(("submit", {}))
        return calls(("submit_root_cause", {"node": "A_source"}))

    with ChatEndpoint(script) as endpoint:
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        run = dataops("--model tiny", program=inference_app)
    assert (run.code, run.out.count("[START]"), len(endpoint.requests)) == (0, 6, 6)
    assert run.out.splitlines()[-3].split() == ["task_1", "1.0000", "1.0000", "1"]


def test_a_failed_endpoint_gives_no_score(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with ChatEndpoint(in_turn(fails(401))) as endpoint:
        run = dataops("task_1 --model tiny --base-url", endpoint.url, program=inference_app)
    assert run.code == 1
    assert "[ERROR] EndpointError: The endpoint answered 401" in run.out
    assert "Grade" not in run.out


def test_a_missing_key_is_one_line(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    run = dataops("--model tiny", program=inference_app)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert "OPENAI_API_KEY" in run.err
