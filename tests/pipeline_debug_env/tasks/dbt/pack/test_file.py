"""The pack's file. `pack_v1.pack` is of format 1, and is never made again."""

import json
import os
import pickle
import random
import shutil
import zipfile

import pytest

from dataops_core.errors import InvalidAction, UsageError
from pipeline_debug_env.tasks.dbt.pack import file as pack_file
from pipeline_debug_env.tasks.dbt.pack.file import open_pack, write_pack
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse
from tests.support.dbt import ROOT, outcome

STORED = ROOT / "tests/fixtures/pack_v1.pack"


def altered(folder, change=lambda index: None, members=None):
    """A copy of the stored pack. A member that is given as None is left out."""
    with zipfile.ZipFile(STORED) as archive:
        data = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(data["project.json"])
    change(index)
    with zipfile.ZipFile(folder / "p.pack", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (data | {"project.json": json.dumps(index)} | (members or {})).items():
            if content is not None:
                archive.writestr(name, content)
    return folder / "p.pack"


def test_format_1_opens_whole():
    pack = open_pack(STORED)
    project = pack.project
    assert (project.format, project.name, len(pack.sql), len(pack.loads)) == (1, "awkward", 16, 3)
    assert (len(project.tests), len(project.mutations)) == (5, 13)
    for load in pack.loads:
        warehouse = Warehouse(pack.sql, load)
        assert [warehouse.failure(model) for model in pack.sql] == [None] * 16
        assert [warehouse.failures(test) for test in project.tests] == [0] * 5


@pytest.mark.parametrize("fault_count", [1, 8])
def test_format_1_plays(fault_count):
    outcomes = [outcome(STORED, each, 0, fault_count=fault_count) for each in ("noop", "oracle")]
    assert outcomes == [0, 1]


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.pop("format"),
        lambda index: index.update(unknown=1),
        lambda index: index.update(loads=4),
        lambda index: index.update(loads=10**12, nodes=[]),
        lambda index: index.update(mutations=[]),
        lambda index: index["nodes"].append(index["nodes"][0]),
        lambda index: index["tests"][0].update(node="gone"),
        lambda index: index["mutations"][0].update(model="gone"),
        lambda index: index["mutations"][0].update(failed_tests=[99]),
        lambda index: index["mutations"][0].update(figures=[-1]),
        lambda index: index["mutations"][0].update(splices=[[0, 9999, ""]]),
    ],
)
def test_a_pack_that_contradicts_itself_is_refused(tmp_path, change):
    with pytest.raises(UsageError, match="is not a pack, or is damaged"):
        open_pack(altered(tmp_path, change))


@pytest.mark.parametrize("member", ["project.json", "loads/1/rates.parquet"])
@pytest.mark.parametrize("content", [None, b"", b"[]", b"\xff"])
def test_a_foreign_archive_is_refused(tmp_path, member, content):
    with pytest.raises(UsageError, match="is not a pack, or is damaged"):
        open_pack(altered(tmp_path, members={member: content}))


def test_a_damaged_file_is_refused_or_is_the_same_pack(tmp_path):
    data, rng, whole = STORED.read_bytes(), random.Random(0), open_pack(STORED)
    refused = 0
    # The archive's directory, at its end, has the most ways to be wrong.
    for at in [*rng.sample(range(len(data)), 50), *range(len(data) - 150, len(data))]:
        damaged = data[:at] + bytes([data[at] ^ rng.randrange(1, 256)]) + data[at + 1 :]
        (tmp_path / "p.pack").write_bytes(damaged if at % 10 else data[:at])
        try:
            assert open_pack(tmp_path / "p.pack").project == whole.project
        except UsageError:
            refused += 1
    assert refused > 100


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(UsageError, match=r"of format 2, and this release reads format 1\. Upgrade"):
        open_pack(altered(tmp_path, lambda index: index.update(format=2, more=1)))


def test_what_is_no_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, message in {"": "is a folder", "pipe": "is a pipe", "x": "No such file"}.items():
        with pytest.raises(UsageError, match=message):
            open_pack(tmp_path / name)


def test_an_oversized_pack_is_neither_read_nor_unpacked_nor_written(tmp_path, monkeypatch):
    project = open_pack(STORED).project
    bomb = altered(tmp_path, members={"padding": bytes(2 * 1024**2)})
    (tmp_path / "large").write_bytes(bytes(2 * 1024**2))
    monkeypatch.setattr(pack_file, "MAX_PACK_BYTES", 1024**2)
    for path in (bomb, tmp_path / "large"):
        with pytest.raises(UsageError, match="holds over 1 MiB"):
            open_pack(path)
    before = bomb.read_bytes()
    with pytest.raises(UsageError, match="holds over 1 MiB"):
        write_pack(bomb, project, [{"rates": bytes(2 * 1024**2)}])
    assert bomb.read_bytes() == before


def test_a_pack_that_changes_under_a_server(tmp_path, monkeypatch):
    pack = open_pack(shutil.copy(STORED, tmp_path / "p.pack"))
    sent = pickle.dumps(pack)
    assert len(sent) < 1000
    altered(tmp_path, lambda index: index.update(name="other"))
    assert pickle.loads(sent) is pack
    monkeypatch.setattr(pack_file, "_opened", {})  # as in a worker that starts now
    with pytest.raises(UsageError, match="has changed since its task was made"):
        pickle.loads(sent)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("copy (select 1) to '{file}'", "Send one SELECT"),
        ("select 1; copy (select 1) to '{file}'", "Send one SELECT"),
        ("from read_text('{file}')", "'read_text' is not available"),
        ("from '{file}'", "no earlier node"),
        ("from unread", "no earlier node"),
    ],
)
def test_a_strangers_model_is_held_to_the_policy(tmp_path, sql, reason):
    def change(index):
        index["nodes"].insert(0, {"name": "gift", "sql": sql.format(file=tmp_path / "x.csv")})

    with pytest.raises(UsageError, match=f"'gift' may not run.*{reason}"):
        open_pack(altered(tmp_path, change))
    assert not (tmp_path / "x.csv").exists()


def test_so_are_a_strangers_tests_figures_and_faults(tmp_path):
    writes = f"copy (select 1) to '{tmp_path / 'x.csv'}'"

    def change(index):
        for each in (*index["tests"], *index["figures"]):
            each["sql"] = writes
        for each in index["mutations"]:
            each["splices"] = [[0, 0, f"{writes}; "]]

    pack = open_pack(altered(tmp_path, change))
    warehouse = Warehouse(pack.sql, pack.loads[0])
    assert warehouse.failures(pack.project.tests[0]) is None
    assert warehouse.value(pack.project.figures[0]) == "not available"
    with pytest.raises((InvalidAction, UsageError)):
        outcome(pack.path, "oracle", 0)
    assert not (tmp_path / "x.csv").exists()
