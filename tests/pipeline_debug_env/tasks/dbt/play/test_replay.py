"""A limit stops a statement in one run and not in another. Every replay gives the first run."""

import copy
from functools import partial

import orjson
import pytest

from dataops_core import clock
from dataops_core.engines.duckdb import Runaway, engine, limits
from dataops_core.engines.duckdb.engine import Engine
from dataops_core.episode import recorded
from dataops_env.server.wire import Answer
from pipeline_debug_env.tasks.dbt.play import grading
from tests.support.dbt_shop import SQL, Player

SLOW = "-- slow"
FIX = {"action_type": "edit_model", "node": "revenue", "sql": f"{SQL['revenue']} {SLOW}"}
QUERY = {"action_type": "run_query", "sql": f"from orders {SLOW}"}
SUBMIT = {"action_type": "submit"}


@pytest.fixture
def stop(monkeypatch):
    """`stop(cause, hidden)`: the engine stops the slow SQL on such rows. `stop()` ends that."""

    def patch(cause=None, hidden=False):
        def stopping(real, table, *rest):
            if cause and table.hidden == hidden and SLOW in str(table.source):
                raise Runaway(cause)
            return real(engine(), table, *rest)

        for real in (Engine.shape, Engine.select):
            monkeypatch.setitem(vars(engine()), real.__name__, partial(stopping, real))

    return patch


def played_twice(episode, actions, stop):
    """The steps of a run with the stops in force, which a replay with none must give."""
    again = [copy.copy(episode) for _ in range(3)]
    steps = [episode.step(action) for action in actions]
    stop()
    for action, step in zip(actions, steps, strict=True):
        by_client, by_log = recorded(action, step), recorded(action, step.observation["text"])
        by_server = orjson.loads(Answer.of(step).recorded(orjson.dumps(action)))
        for each, kept in zip(again, (by_client, by_log, by_server), strict=True):
            assert each.replay(kept) == step
    return steps


@pytest.mark.parametrize("cause", [limits.TOO_SLOW, limits.OUT_OF_MEMORY, limits.CRASHED])
@pytest.mark.parametrize("action", [QUERY, FIX], ids=["query", "edit"])
def test_a_stopped_action_stays_refused(stop, cause, action):
    stop(cause)
    stopped, last = played_twice(Player("sum").episode, [action, SUBMIT], stop)
    assert stopped.interrupted and stopped.was_invalid
    assert (last.interrupted, last.reward) == (False, 0)


@pytest.mark.parametrize(
    "last", [SUBMIT, {}, {**QUERY, "metadata": {"interrupted": limits.TOO_SLOW}}, FIX], ids=range(4)
)
def test_a_model_that_was_stopped_in_the_grade_stays_damaged(stop, last):
    player = Player("sum", "case", "unit", reset={"max_actions": 4})
    player.edit("stg_customers"), player.edit("stg_orders")
    stop(limits.TOO_SLOW, hidden=True)
    edit, ended = played_twice(player.episode, [FIX, last], stop)
    assert (edit.interrupted, ended.interrupted, ended.reward) == (False, True, 1 / 3)
    assert ended.observation["last_action_result"].endswith("Stopped in the grade: revenue")


def test_a_shaped_edit_whose_grade_is_stopped_is_refused(stop):
    episode = Player("sum", reset={"reward_mode": "shaped"}).episode
    stop(limits.TOO_SLOW, hidden=True)
    edit, last = played_twice(episode, [FIX, SUBMIT], stop)
    assert (edit.interrupted, edit.was_invalid, edit.reward, last.reward) == (True, True, 0, 0)


def test_a_replay_whose_grade_is_stopped_says_so(stop):
    episode = Player("sum").episode
    episode.step(FIX)
    stop(limits.TOO_SLOW, hidden=True)
    with pytest.raises(clock.ReplayInterrupted, match="Stopped in the grade"):
        episode.replay(SUBMIT)


@pytest.mark.parametrize(("mark", "outcome"), [("orders", 0), ("nothing", 1), (["revenue"], 1)])
def test_a_made_up_mark_earns_nothing(mark, outcome):
    episode = Player("sum").episode
    episode.step(FIX)
    assert episode.step({**SUBMIT, "metadata": {"stopped_in_grade": mark}}).reward == outcome


def test_an_agents_words_are_no_mark(stop):
    episode = Player("sum", reset={"max_actions": 2}).episode
    words = f"{clock.STOPPED_IN_GRADE}revenue"
    query = {"action_type": "run_query", "sql": f"select '{words}'::int"}
    *_, last = played_twice(episode, [FIX, query], stop)
    assert words in last.observation["text"]
    assert (last.interrupted, last.reward) == (False, 1)


def test_sql_that_runs_away_on_hidden_rows_alone_is_stopped_in_the_grade(monkeypatch):
    player = Player("sum", "max")
    counting = (
        "select 1 union all select i + 1 from n where (select max(order_id) from orders) > 99"
    )
    endless = f"(with recursive n(i) as ({counting}) select max(i) from n)"
    player.edit("revenue", f"{SQL['revenue']} having {endless} > 0")
    monkeypatch.setattr(grading, "GRADING_SECONDS", 0.3)
    grade = player.grade()
    assert grade["faults"][0]["reason"].endswith("it needs too much time or memory")
    assert (grade["outcome"], player.step.interrupted) == (0, True)
