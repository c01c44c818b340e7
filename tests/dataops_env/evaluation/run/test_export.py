import json

import pytest
from jsonschema import validate

from dataops_env.catalog import build_catalog
from tests.support.commands import dataops, log_lines, table_flag


def exported(*arguments):
    return [json.loads(line) for line in dataops("export", *arguments).out.splitlines()]


def calls_of(example):
    return [m["tool_calls"][0]["function"] for m in example["messages"] if m["role"] == "assistant"]


def test_an_example_is_the_episode_that_earned_its_outcome(tmp_path):
    dataops("eval --agent solver --task task_2 --episodes 1 --log", tmp_path / "log")
    (example,) = exported(tmp_path / "log")
    episode = build_catalog().reset(task_id="task_2", seed=0, reward_mode="outcome")
    texts = [episode.opening().observation["text"]]
    schemas = {
        tool["function"]["name"]: tool["function"]["parameters"] for tool in example["tools"]
    }
    for call in calls_of(example):
        validate(call["arguments"], schemas[call["name"]])
        step = episode.step({"action_type": call["name"], **call["arguments"]})
        texts.append(step.observation["text"])
    assert episode.grade["outcome"] == 1
    assert [message["content"] for message in example["messages"][1::2]] == texts[:-1]
    assert example["messages"][-1]["role"] == "assistant"


def test_episodes_are_filtered_by_outcome(tmp_path):
    log = tmp_path / "log"
    for agent in ("noop", "heuristic", "oracle"):
        dataops(f"eval --agent {agent} --task hard_full_pipeline --episodes 1 --log", log)
    assert [len(exported(log, "--min-outcome", least)) for least in (0, 0.1, 1)] == [3, 2, 1]


def test_invalid_actions_are_left_out_and_loose_ones_made_exact(tmp_path):
    log = tmp_path / "log"
    dataops(
        "eval --agent tests.support.own_agents:sloppy --episodes 1 --log", log, table_flag(tmp_path)
    )
    assert len(log_lines(log)[0]["actions"]) == 3
    (example,) = exported(log)
    assert calls_of(example) == [
        {
            "name": "fix_field",
            "arguments": {"record_id": 2, "field_name": "city", "new_value": "Pune"},
        },
        {"name": "submit", "arguments": {}},
    ]


def test_held_out_episodes_get_a_warning(tmp_path):
    dataops("eval --agent oracle --task task_1 --split test --log", tmp_path / "log")
    assert "10 are from the test or transfer split" in dataops("export", tmp_path / "log").err


def test_the_datasets_library_loads_it_unchanged(tmp_path):
    datasets = pytest.importorskip("datasets", reason="needs the trl extra")
    log, chats = tmp_path / "log", tmp_path / "chats.jsonl"
    dataops("eval --agent oracle --task task_1 --task hard_full_pipeline --episodes 2 --log", log)
    dataops("export", log, "--output", chats)
    loaded = datasets.Dataset.from_json(str(chats), cache_dir=str(tmp_path))
    assert list(loaded) == log_lines(chats)
