import json

import pytest

from tests.support.commands import dataops, log_lines, table_flag


def _drop_last_step(line):
    for name in ("actions", "rewards", "texts"):
        line[name].pop()


def _reword_the_brief(line):
    brief = line["texts"][0]
    line["texts"][0] = f"{brief[:200]}CHANGED{brief[200:]}"


def _repeat_last_step(line):
    for name in ("actions", "rewards", "texts"):
        line[name].append(line[name][-1])


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda line: line["grade"].update(outcome=0.5), "the grade's outcome was 0.5"),
        (lambda line: line["rewards"].__setitem__(0, 0.25), "step 1's reward was 0.25"),
        (lambda line: line["actions"][0].update(node="B_clean"), "step 1's text"),
        (lambda line: line.update(seed=99), "the brief"),
        (lambda line: line.update(task_version=99), "has no task_version 99"),
        (lambda line: line["offered"].pop(), "not those logged"),
        (lambda line: line.update(environment="data_cleaning"), "not those logged"),
        (_reword_the_brief, "CHANGED"),
        (_drop_last_step, "does not end with the last action"),
        (_repeat_last_step, "ends before step"),
    ],
)
def test_any_difference_fails(tamper, message, tmp_path):
    log = tmp_path / "log"
    dataops("eval --agent heuristic --task task_2 --episodes 2 --log", log)
    assert dataops("replay", log).code == 0
    first, second = log_lines(log)
    tamper(second)
    log.write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    run = dataops("replay", log)
    assert run.code == 1
    assert message in run.out
    assert run.out.endswith("1 of 2 episodes are the same.\n")


def test_a_tables_log_needs_the_same_files(tmp_path):
    log = tmp_path / "log"
    dataops("eval --agent oracle --episodes 1 --log", log, table_flag(tmp_path))
    assert dataops("replay", log, table_flag(tmp_path)).code == 0
    assert "needs its files" in dataops("replay", log).err
    assert "made from other files" in dataops("replay", log, table_flag(tmp_path, "Poona")).err


def test_nothing_to_replay_is_not_a_success(tmp_path):
    assert "No such file" in dataops("replay", tmp_path / "log").err
    (tmp_path / "log").touch()
    assert dataops("replay", tmp_path / "log").code == 2
