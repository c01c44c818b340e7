"""A pack's file: a zip archive of `project.json` and the sources' rows as Parquet."""

import hashlib
import io
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import orjson
from pydantic import Field, model_validator

from dataops_core.engines.duckdb import Results, Table, engine
from dataops_core.errors import InvalidAction, UsageError, shown
from pipeline_debug_env.tasks.dbt.pack.contents import (
    FORMAT,
    DataTest,
    Figure,
    Mutation,
    Node,
    Record,
)
from pipeline_debug_env.tasks.dbt.pack.playbook import Playbook

MAX_PACK_BYTES = 512 * 1024**2

_INDEX = "project.json"
# Packs by their fingerprints. Episodes name a pack, and do not carry it.
_opened: dict[str, "Pack"] = {}

Load = Mapping[str, Table]


class Project(Record):
    format: int
    name: str
    # The day of the import, at which the models' clock stands still.
    run_date: str
    # Parents first.
    nodes: tuple[Node, ...]
    tests: tuple[DataTest, ...]
    figures: tuple[Figure, ...]
    mutations: tuple[Mutation, ...]
    # How many sets of source rows there are. The first is visible, and the others are hidden.
    loads: int = Field(ge=1, le=100)
    # What the symptom of each fault shows when it is alone, which spares a reset the build.
    results: Results
    playbook: Playbook | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        sql = {node.name: node.sql for node in self.nodes}
        named = {test.node for test in self.tests} | {figure.model for figure in self.figures}
        if len(sql) != len(self.nodes) or not named <= sql.keys() or not self.mutations:
            raise ValueError("its nodes are not those that it names, or it has no faults")
        for each in self.mutations:
            text = sql.get(each.model)
            if not (
                text
                and (each.failed_model is None or each.failed_model in sql)
                and all(0 <= start <= end <= len(text) for start, end, _ in each.splices)
                and all(0 <= at < len(self.tests) for at in each.failed_tests)
                and all(0 <= at < len(self.figures) for at in each.figures)
            ):
                raise ValueError("a fault refers to what is not there")
        return self


@dataclass(frozen=True, eq=False)
class Pack:
    path: Path
    fingerprint: str
    project: Project
    loads: tuple[Load, ...]

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.name: node for node in self.project.nodes}

    @cached_property
    def sql(self) -> dict[str, str]:
        return {node.name: node.sql for node in self.project.nodes if node.sql is not None}

    def memory_bytes(self) -> int:
        """It is the task's, and no episode adds to it."""
        return 0

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self.path, self.fingerprint)


def write_pack(path: Path, project: Project, loads: Sequence[Mapping[str, bytes]]) -> None:
    """Whole or not at all: a failure leaves the file that was there."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    members = {_INDEX: project.model_dump_json(exclude_defaults=True).encode()}
    for number, load in enumerate(loads):
        members |= {_member(number, name): parquet for name, parquet in load.items()}
    if sum(map(len, members.values())) > MAX_PACK_BYTES:
        raise _too_large(path)
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        draft.replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)


def is_pack(path: Path) -> bool:
    """Of any format."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _INDEX in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def open_pack(path: str | os.PathLike[str]) -> Pack:
    """Raises `UsageError` for a file that cannot be played, so that no reset need."""
    pack = _read(Path(path).expanduser().absolute())
    engine().parse(pack.sql.values())
    earlier: set[str] = set()
    for node in pack.project.nodes:
        try:
            unknown = set(() if node.sql is None else engine().references(node.sql)) - earlier
            if unknown:
                raise InvalidAction(f"It reads {shown(min(unknown))}, which is no earlier node.")
        except InvalidAction as error:
            raise UsageError(f"In {pack.path}, {shown(node.name)} may not run. {error}") from None
        earlier.add(node.name)
    return pack


def _read(file: Path) -> Pack:
    if file.exists() and not file.is_file():
        kind = "a folder" if file.is_dir() else "a pipe or a device"
        raise UsageError(f"{file} is {kind}, not a pack. Make one with `dataops import-dbt`.")
    try:
        if file.stat().st_size > MAX_PACK_BYTES:
            raise _too_large(file)
        data = file.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read the pack {file}: {error.strerror or error}.") from None
    fingerprint = hashlib.sha256(data).hexdigest()[:32]
    try:
        pack = _opened[fingerprint] = _unpacked(file, fingerprint, data)
    except UsageError:
        raise
    except Exception:  # for a damaged archive, zipfile and its codecs raise errors of many classes
        raise UsageError(
            f"{file} is not a pack, or is damaged. Make one with `dataops import-dbt`."
        ) from None
    return pack


def _unpacked(file: Path, fingerprint: str, data: bytes) -> Pack:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_PACK_BYTES:
            raise _too_large(file)
        index = orjson.loads(archive.read(_INDEX))
        if isinstance(index, dict) and index["format"] != FORMAT:
            raise UsageError(
                f"{file} is a pack of format {shown(index['format'])}, and this release reads "
                f"format {FORMAT}. Upgrade, or import the project again."
            )
        project = Project.model_validate(index)
        sources = [node.name for node in project.nodes if node.sql is None]
        loads = tuple(
            {name: _table(archive.read(_member(n, name)), hidden=n > 0) for name in sources}
            for n in range(project.loads)
        )
    return Pack(file, fingerprint, project, loads)


def _table(parquet: bytes, hidden: bool) -> Table:
    if not parquet[:4] == parquet[-4:] == b"PAR1":
        raise ValueError("not Parquet")
    return Table.stored(parquet, hidden)


def _reopened(path: Path, fingerprint: str) -> Pack:
    pack = _opened.get(fingerprint) or _read(path)
    if pack.fingerprint != fingerprint:
        raise UsageError(f"The pack {path} has changed since its task was made. Start again.")
    return pack


def _member(load: int, source: str) -> str:
    return f"loads/{load}/{source}.parquet"


def _too_large(file: Path) -> UsageError:
    return UsageError(f"{file} holds over {MAX_PACK_BYTES // 1024**2} MiB, the limit of a pack.")
