import csv
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from websockets.sync.client import connect

from data_cleaning_env.play.actions import fix_field, run_sql, submit
from data_cleaning_env.tasks.table.tasks import table_task, table_tasks
from dataops_core.errors import UsageError
from tests.support.cleaning import graded, reset_task
from tests.support.servers import running_server

RAHA = Path(__file__).parents[5] / "shared" / "data" / "raha"
needs_raha = pytest.mark.skipif(not RAHA.is_dir(), reason="the public pairs are not in ../shared")
FILES = {
    "dirty.csv": "id,city,size\n7,pune,1\n8,goa,x\n",
    "clean.csv": "key,town,size\n7,Pune,1\n8,Goa,2\n",
    "clean, again.tsv": "key\ttown\tsize\r\n7\tPune\t1\r\n8\tGoa\t2\r\n",
    "moved.csv": "size,id,city\n1,7,Pune\n2,8,Goa\n",
    "short.csv": "a,b\n1,2\n",
    "notes.md": "Cities have a capital letter.",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def test_a_pair_is_graded_by_position_with_a_kind_for_each_column():
    (task,) = table_tasks(["shops=dirty.csv,clean.csv"], ["shops=notes.md"])
    episode = reset_task(pickle.loads(pickle.dumps(task)))
    opening = episode.opening().observation
    assert (task.id, opening["max_actions"]) == ("table:shops", 100)
    assert opening["records"][0] == {"id": 1, "id_": "7", "city": "pune", "size": "1"}
    assert FILES["notes.md"] in opening["text"]
    grade = graded(episode, fix_field(2, "size", "2"))
    assert (grade["errors_at_start"], grade["outcome"]) == (3, 0.5)


def test_the_same_columns_in_another_order_match_by_name():
    assert graded(reset_task(table_task("t", "dirty.csv", "moved.csv")))["errors_at_start"] == 3


def test_the_fingerprint_follows_the_records_and_the_notes_but_not_the_form():
    plain = table_task("t", "dirty.csv", "clean.csv").fingerprint
    assert table_tasks(["t=dirty.csv,clean, again.tsv"])[0].fingerprint == plain
    assert table_task("t", pd.read_csv("dirty.csv"), Path("clean.csv")).fingerprint == plain
    assert table_task("t", "dirty.csv", "moved.csv").fingerprint != plain
    assert table_task("t", "dirty.csv", "clean.csv", notes="notes.md").fingerprint != plain


def test_a_clean_table_alone_gets_other_dirt_for_each_seed():
    days = [f"2024-03-{day:02}" for day in range(1, 31)]
    frame = pd.DataFrame({"id": range(30), "day": days, "state": ["open", "closed", "held"] * 10})
    task = pickle.loads(pickle.dumps(table_task("t", frame)))
    episodes = [reset_task(task, seed=seed) for seed in range(3)]
    assert len({str(episode.export()) for episode in episodes}) == 3
    for episode in episodes:
        assert graded(episode, *episode.solution()[:-1])["outcome"] == 1
        assert [row[1:] for row in episode.export()[1]] == frame.astype(str).values.tolist()


@pytest.mark.parametrize(
    ("flags", "notes", "cause"),
    [
        (["t=dirty.csv,short.csv"], [], "2 rows and 3 columns, but .* 1 row and 2 columns"),
        (["t=dirty.csv,dirty.csv"], [], "nothing to fix"),
        (["t=dirty.csv,gone.csv"], [], "Cannot read gone.csv: No such file"),
        (["t=."], [], "Cannot read"),
        (["dirty.csv"], [], "Write --table NAME="),
        (["t=dirty.csv,"], [], "one file or two"),
        (["t=dirty.csv,clean.csv,short.csv"], [], "one file or two"),
        (["a b=clean.csv"], [], "Bad table name"),
        (["t=clean.csv", "t=dirty.csv"], [], "Two --table flags"),
        (["t=clean.csv"], ["u=notes.md"], "--notes names 'u'"),
    ],
)
def test_a_mistake_is_named(flags, notes, cause):
    with pytest.raises(UsageError, match=cause):
        table_tasks(flags, notes)


def test_something_that_is_no_table_is_refused():
    with pytest.raises(UsageError, match="a path or a pandas DataFrame"):
        table_task("t", [["a"], ["1"]])


@needs_raha
@pytest.mark.parametrize(("name", "errors"), [("hospital", 509), ("beers", 4362)])
def test_the_public_pairs_load(name, errors):
    episode = reset_task(table_task(name, RAHA / name / "dirty.csv", RAHA / name / "clean.csv"))
    opening = episode.opening().observation
    assert len(opening["text"]) < 12_000
    assert ("id_" in opening["columns"]) == (name == "beers")
    grade = graded(episode, *episode.solution()[:-1])
    assert (grade["errors_at_start"], grade["outcome"]) == (errors, 1)


@needs_raha
def test_an_agent_pages_through_hospital_and_repairs_cells_over_the_websocket():
    dirty, clean = RAHA / "hospital" / "dirty.csv", RAHA / "hospital" / "clean.csv"
    truth = list(csv.reader(clean.read_text().splitlines()))
    flags = "--no-web", "--table", f"hospital={dirty},{clean}"
    with running_server(*flags) as server, connect(server.ws_url, max_size=None) as socket:

        def ask(kind, data):
            socket.send(json.dumps({"type": kind, "data": data}))
            return json.loads(socket.recv())["data"]["observation"]

        columns = ask("reset", {"task_id": "table:hospital"})["columns"]
        pages = [{"action_type": "view_rows", "offset": 100 * n, "limit": 100} for n in range(10)]
        fixes = [
            fix_field(record["id"], column, right)
            for page in pages
            for record in ask("step", page)["records"]
            for column, right in zip(columns, truth[record["id"]], strict=True)
            if record[column] != right
        ]
        for action in [*fixes[:60], *(fix_field(n, "index", "x") for n in range(1, 21))]:
            ask("step", action)
        grade = ask("step", submit())["grade"]
    assert len(fixes) == 509
    assert (grade["precision"], grade["recall"]) == (60 / 80, 60 / 509)
    assert grade["f1"] == pytest.approx(2 / (80 / 60 + 509 / 60))


def pair_of(dirty, clean):
    Path("a.csv").write_text(dirty)
    Path("b.csv").write_text(clean)
    return reset_task(table_task("t", "a.csv", "b.csv"))


@pytest.mark.parametrize(
    ("dirty", "clean", "rows", "errors"),
    [
        ("a,b\nx,1\n,\nz,3\n", "a,b\nx,1\ny,2\nz,3\n", 3, 2),
        ("a,b\nx,1\n-,-\nz,3\n", "a,b\nx,1\n,\nz,3\n,\n", 3, 2),
        ("a\nx\n\nz\nN/A\nw\n", "a\nx\ny\nz\n\nw\n", 5, 2),
        ("a,b\nx,1\n,\n\nZ,3\n", "a,b\nx,1\nz,3\n", 2, 1),
        ("a,b\nx,1\n,\nZ,3\n", "a,b\nx,1\n,\nz,3\n", 2, 1),
        ("a,b\n,\nx,1\nZ,3\n", "a,b\nx,1\nz,3\n,\n", 2, 1),
    ],
)
def test_an_empty_row_is_a_record_only_opposite_one(dirty, clean, rows, errors):
    episode = pair_of(dirty, clean)
    assert (len(episode.export()[1]), graded(episode)["errors_at_start"]) == (rows, errors)


def test_an_empty_row_does_not_make_up_for_a_row_missing_elsewhere():
    with pytest.raises(UsageError, match="same shape"):
        pair_of("a,b\nx,1\n,\ny,2\n", "a,b\nx,1\ny,2\nz,3\n")


@pytest.mark.parametrize(
    ("statements", "outcome"),
    [
        (["UPDATE records SET note = '' WHERE note = 'N/A'"], 0.5),
        (["UPDATE records SET note = ''"], 0),
        (["DELETE FROM records WHERE id <= 5", "UPDATE records SET note = ''"], 0),
    ],
)
def test_overwriting_a_column_with_few_errors_does_not_pay(statements, outcome):
    clean = pd.DataFrame({"name": ["ann"] * 100, "note": ["real"] * 5 + [""] * 95})
    dirty = pd.DataFrame({"name": ["ANN"] * 100, "note": [*clean["note"][:-1], "N/A"]})
    episode = reset_task(table_task("t", dirty, clean))
    assert graded(episode, *map(run_sql, statements))["outcome"] == outcome
