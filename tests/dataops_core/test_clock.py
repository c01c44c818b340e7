"""A time limit stops an action in one run and not in another. Every replay gives the first run."""

import asyncio
import json

import pytest
from websockets.asyncio.server import serve

from dataops_core import clock
from dataops_core.connection import Connection
from dataops_core.engines.sqlite.database import Database
from dataops_core.episode import recorded
from tests.support.commands import dataops, log_lines
from tests.support.episodes import CATALOG, as_wire

RESET = {"task_id": "clean_small", "seed": 3}
DELETE = {"action_type": "run_sql", "sql": "DELETE FROM records WHERE id % 2"}
COUNT = {"action_type": "run_sql", "sql": "SELECT count(*) FROM records"}


class Machine:
    """Each statement takes `seconds`, against a limit of one."""

    seconds = 0


@pytest.fixture
def machine(monkeypatch):
    def edit(database, *arguments, **named):
        if state.seconds > clock.allowed(1):
            raise clock.TimedOut.advising("Do less.")
        return real(database, *arguments, **named)

    state, real = Machine(), Database.edit
    monkeypatch.setattr(Database, "edit", edit)
    return state


@pytest.mark.parametrize("max_actions", [1, 5])
@pytest.mark.parametrize(("first", "again"), [(2, 0), (0, 2)])
def test_a_replay_gives_what_happened(machine, first, again, max_actions):
    episode, copy = (CATALOG.reset(**RESET, max_actions=max_actions) for _ in range(2))
    machine.seconds = first
    step = episode.step(DELETE)
    assert step.interrupted == bool(first)
    machine.seconds = again
    assert copy.replay(recorded(DELETE, step)) == step
    assert copy.export() == episode.export()


def test_a_replay_that_is_stopped_all_the_same_says_so(machine):
    machine.seconds = 1000
    with pytest.raises(clock.ReplayInterrupted, match="took too long"):
        CATALOG.reset(**RESET).replay(DELETE)


@pytest.mark.parametrize("mark", ["You won.", True, {}, clock.TimedOut.CAUSE + "x" * 1000])
def test_a_mark_that_is_no_refusal_is_ignored(mark):
    assert not CATALOG.reset(**RESET).step({**COUNT, "metadata": {"interrupted": mark}}).was_invalid


def test_a_log_replays_a_stop_on_a_faster_machine(machine, tmp_path):
    machine.seconds = 2
    dataops("eval --agent solver --task clean_small --episodes 1 --log", tmp_path / "log")
    assert clock.TimedOut.CAUSE in "".join(log_lines(tmp_path / "log")[0]["texts"])
    machine.seconds = 0
    assert dataops("replay", tmp_path / "log").code == 0


@pytest.mark.parametrize(("seconds", "sockets"), [([2, 0], 2), ([0, 2, 0], 3)])
def test_a_client_rebuilds_what_happened(machine, seconds, sockets):
    """Each socket has a machine of its own speed, and the first drops at the second action."""

    async def session(socket):
        machine.seconds = seconds[len(opened)]
        opened.append(socket)
        async for message in socket:
            frame = json.loads(message)
            if frame["type"] == "close" or (frame["data"] == COUNT and len(opened) == 1):
                return
            if frame["type"] == "reset":
                episode = CATALOG.reset(**frame["data"])
            step = episode.opening() if frame["type"] == "reset" else episode.step(frame["data"])
            await socket.send(json.dumps({"type": "observation", "data": as_wire(step)}))

    async def play():
        async with serve(session, "127.0.0.1", 0) as server:
            url = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            async with Connection(url) as connection:
                await connection.reset(RESET)
                return await connection.step(DELETE), await connection.step(COUNT)

    opened = []
    deleted, counted = asyncio.run(play())
    assert deleted.interrupted == bool(seconds[0])
    assert counted.observation["query_result"]["rows"] == [[deleted.observation["row_count"]]]
    assert len(opened) == sockets
