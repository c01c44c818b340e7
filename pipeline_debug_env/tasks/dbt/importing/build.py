"""Builds a copy of a project with the user's own dbt."""

import os
import re
import shlex
import shutil
import subprocess
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson
import yaml

from dataops_core.errors import UsageError, shown
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.importing import profile
from pipeline_debug_env.tasks.dbt.importing.profile import MAX_COPIED_BYTES, Profile

# Is told each stage's name, and how many of its steps are done out of how many.
Progress = Callable[[str, int, int], None]

_NOT_COPIED = {"target", "logs", ".git", "node_modules"}
_STEP = re.compile(r"\b(\d+) of (\d+) ")
_LINES_QUOTED = 25
# The pack plays in UTC, so the rows that it is checked against are made in UTC.
_ENVIRONMENT = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "TZ": "UTC"}
# An external model would write its file wherever it says, which may be outside the copy.
_EXTERNAL_AS_TABLE = """
{% materialization external, adapter="duckdb", supported_languages=["sql", "python"] %}
  {{ return(dbt.materialization_table_duckdb()) }}
{% endmaterialization %}
"""


@dataclass(frozen=True)
class DbtSettings:
    command: str = "dbt"
    profiles_dir: Path | None = None
    target: str | None = None
    variables: str | None = None


@dataclass(frozen=True)
class Build:
    manifest: Json
    profile: Profile
    # Where relative paths in the project's SQL start from: the copy, then the original.
    folders: tuple[Path, Path]


def build_copy(project: Path, scratch: Path, settings: DbtSettings, progress: Progress) -> Build:
    if not (project / "dbt_project.yml").is_file():
        raise UsageError(f"{project} is not a dbt project: it has no dbt_project.yml.")
    target = profile.copy_profile(project, scratch, settings.profiles_dir, settings.target)
    command = _command(settings.command)
    copy = scratch / "project"
    _copy_project(project, copy)
    _add_macros(project, copy)
    flags = [
        *("--project-dir", str(copy), "--profiles-dir", str(scratch), "--profile", profile.NAME),
        *("--target-path", str(scratch / "target"), "--log-path", str(scratch / "logs")),
        *("--target", target.target, "--threads", "1", "--full-refresh"),
        *("--no-use-colors", "--write-json"),
        *(("--vars", settings.variables) if settings.variables else ()),
    ]
    # dbt does not order sources after seeds, so one `dbt build` can read empty tables.
    _run([*command, "seed", *flags], "dbt seed", copy, progress)
    _run(
        [*command, "build", "--exclude", "resource_type:seed", *flags], "dbt build", copy, progress
    )
    try:
        manifest = orjson.loads((scratch / "target" / "manifest.json").read_bytes())
    except (OSError, orjson.JSONDecodeError):
        raise UsageError(f"{shown(settings.command)} wrote no manifest. Is it dbt?") from None
    if "project_name" not in manifest.get("metadata", {}):
        raise UsageError("This dbt's manifest is too old to read. Use dbt-core 1.6 or later.")
    return Build(manifest, target, (copy, project))


def _command(text: str) -> list[str]:
    """A program's path as it is, or else a command line, such as `uv run dbt`."""
    try:
        program, *arguments = [text] if shutil.which(text) else shlex.split(text)
    except ValueError:
        raise UsageError(f"Bad --dbt-command {shown(text)}.") from None
    if (found := shutil.which(program)) is None:
        raise UsageError(
            f"There is no program {shown(program)}. Install dbt-core and dbt-duckdb, in a virtual "
            "environment of their own if you like, and name the program with --dbt-command."
        )
    return [str(Path(found).absolute()), *arguments]


def _copy_project(project: Path, copy: Path) -> None:
    """Links are followed, so that nothing in the copy leads back to the original."""
    size = 0

    def skipped(folder: str, names: list[str]) -> list[str]:
        nonlocal size
        here = Path(folder)
        is_root = (here / "dbt_project.yml").is_file()
        left = [
            name
            for name in names
            if (is_root and name in _NOT_COPIED)
            or not ((here / name).is_file() or (here / name).is_dir())
            or (here / name / "pyvenv.cfg").is_file()
            or (here / name).resolve() in (copy.parent.resolve(), project, *project.parents)
        ]
        size += sum((here / name).stat().st_size for name in names if name not in left)
        if size > MAX_COPIED_BYTES:
            raise UsageError(f"{project} holds over {MAX_COPIED_BYTES // 1024**3} GiB.")
        return left

    try:
        shutil.copytree(project, copy, ignore=skipped, copy_function=shutil.copyfile)
    except OSError as error:
        raise UsageError(f"Cannot copy {project}: {str(error)[:300]}") from None
    for folder, _, _ in os.walk(copy):
        Path(folder).chmod(0o700)  # the original may be read-only


def _add_macros(project: Path, copy: Path) -> None:
    settings = profile.read_yaml(project / "dbt_project.yml")
    for key in ("model-paths", "seed-paths", "snapshot-paths", "test-paths", "macro-paths"):
        if not isinstance(paths := settings.get(key) or [], list):
            raise UsageError(f"In dbt_project.yml, {key} must be a list.")
        for path in map(str, paths):
            if not (copy / path).resolve().is_relative_to(copy.resolve()):
                raise UsageError(
                    f"{key} names {path}, but only the project's folder is copied. Put a link to "
                    "it in that folder, and name the link."
                )
    write_to = copy / profile.NAME
    write_to.mkdir(exist_ok=True)
    (write_to / "external.sql").write_text(_EXTERNAL_AS_TABLE, "utf-8")
    settings["macro-paths"] = [*(settings.get("macro-paths") or ["macros"]), profile.NAME]
    (copy / "dbt_project.yml").write_text(yaml.safe_dump(settings, sort_keys=False), "utf-8")


def _run(command: Sequence[str], stage: str, folder: Path, progress: Progress) -> None:
    progress(stage, 0, 0)
    last_lines: deque[str] = deque(maxlen=_LINES_QUOTED)
    try:
        dbt = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **_ENVIRONMENT},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise UsageError(f"Cannot run {command[0]}: {error.strerror}.") from None
    with dbt:
        assert dbt.stdout is not None
        for line in dbt.stdout:
            step = _STEP.search(line)
            if step:
                progress(stage, int(step[1]), int(step[2]))
            elif text := re.sub(r"^[\d:]{8}  ?", "", line).rstrip():
                last_lines.append(text)
    if dbt.returncode:
        raise UsageError("\n  ".join([f"{stage} failed, on a copy of the project:", *last_lines]))
