import asyncio
import sqlite3
import time
from dataclasses import replace
from pathlib import Path

import pytest

from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError
from dataops_env.server.errors import Refusal
from dataops_env.server.service import Service
from dataops_env.server.sessions.journal import Journal
from dataops_env.server.settings import MIB, Settings
from tests.support.episodes import CATALOG
from tests.support.wire import SUBMIT


def test_a_journal_of_format_1_still_opens(tmp_path):
    path = tmp_path / "journal.sqlite"
    with sqlite3.connect(path) as db:
        db.executescript(Path(__file__).with_name("journal_format_1.sql").read_text())
    stored = Service(Settings(journal=path)).stored
    last = asyncio.run(stored.step(CATALOG, "kept-session", SUBMIT)).step().observation
    assert (last["actions_taken"], last["issues_fixed"]) == (2, 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 99", "format 99"), ("PRAGMA application_id = 5", "not a journal")],
)
def test_a_database_that_is_not_ours_to_write_is_left_alone(tmp_path, change, cause):
    path = tmp_path / "journal.sqlite"
    Journal(path, MIB).close()
    db = sqlite3.connect(path)
    db.execute(change)
    db.close()
    before = path.read_bytes()
    with pytest.raises(UsageError, match=cause):
        Journal(path, MIB)
    assert path.read_bytes() == before


def test_another_kind_of_file_is_left_alone(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("name,city\n" * 100)
    with pytest.raises(UsageError, match="not a database"):
        Journal(path, MIB)
    assert path.read_text() == "name,city\n" * 100


def test_pruning_goes_by_the_last_use(monkeypatch):
    journal = Journal(None, MIB)
    old, used = (journal.begin(name, "e", {}, None, False) for name in ("old", "used"))
    journal.append(old, 0, b"{}", False)
    later = time.time() + 100
    monkeypatch.setattr(time, "time", lambda: later)
    journal.append(used, 0, b"{}", False)
    journal.prune(idle_seconds=50)
    assert (journal.find("old"), journal.actions(old, 0)) == (None, [])
    assert journal.actions(used, 0) == [b"{}"]


def test_a_full_journal_refuses_and_then_drops_only_ended_episodes():
    journal = Journal(None, MIB)
    ended, running = (journal.begin(name, "e", {}, None, False) for name in ("ended", "running"))
    large = b'"' + b"x" * 600_000 + b'"'
    journal.append(ended, 0, large, True)
    with pytest.raises(Refusal, match="limit"):
        journal.append(running, 0, large, False)
    journal.prune(idle_seconds=50)
    assert journal.find("ended") is None
    assert journal.append(running, 0, large, False)


def test_an_episode_is_not_rebuilt_on_other_data(tmp_path):
    def catalog(fingerprint):
        task = replace(CATALOG.tasks[0], id="table:mine", fingerprint=fingerprint)
        return Catalog(CATALOG.specs.values(), [task])

    settings = Settings(journal=tmp_path / "journal.sqlite")
    first = catalog("before")
    started = Service(settings).stored.reset(
        first, first.prepare({"task_id": "table:mine"}), None, False
    )
    session_id, _ = asyncio.run(started)
    with pytest.raises(Refusal, match="have changed"):
        asyncio.run(Service(settings).stored.step(catalog("after"), session_id, SUBMIT))


def test_when_room_is_short_abandoned_episodes_go_before_the_idle_timeout(monkeypatch):
    journal = Journal(None, MIB)
    journal.append(journal.begin("abandoned", "e", {}, None, False), 0, b" " * 600_000, False)
    later = time.time() + 700
    monkeypatch.setattr(time, "time", lambda: later)
    journal.begin("running", "e", {}, None, False)
    journal.prune(idle_seconds=3600)
    assert journal.find("abandoned") is None
    assert journal.find("running") is not None


def test_a_locked_journal_holds_up_its_own_step_and_not_the_event_loop(tmp_path):
    service = Service(Settings(journal=tmp_path / "journal.sqlite"))
    other = sqlite3.connect(tmp_path / "journal.sqlite", isolation_level=None)

    async def scenario():
        session_id, _ = await service.stored.reset(CATALOG, CATALOG.prepare({}), None, False)
        other.execute("BEGIN IMMEDIATE")
        step = asyncio.create_task(service.stored.step(CATALOG, session_id, SUBMIT))
        await asyncio.sleep(0.05)
        service.journal.prune(idle_seconds=0)
        assert not step.done()
        other.execute("ROLLBACK")
        return await step

    assert asyncio.run(scenario()).step().observation["actions_taken"] == 1
