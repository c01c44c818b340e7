"""The user's dbt profile, rewritten so that dbt writes only to copies."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import yaml
from jinja2.sandbox import SandboxedEnvironment

from dataops_core.errors import UsageError, listed, shown
from dataops_core.schemas import Json

MAX_COPIED_BYTES = 2 * 1024**3

NAME = "dataops_import"

# Such as `md:`, `ducklake:`, `postgres:` and `s3://`.
_SCHEME = re.compile(r"\w\w+:")
_NOT_LOCAL = "The target's database is not a local DuckDB file, so it cannot be copied."


@dataclass(frozen=True)
class Profile:
    # Kept, since models may ask for `target.name`.
    target: str
    # The copy of each database, by the name that SQL knows it by. The first is the default.
    databases: dict[str, Path]


def read_yaml(path: Path) -> Json:
    try:
        found = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise UsageError(f"Cannot read {path}: {' '.join(str(error).split())}") from None
    if not isinstance(found, dict):
        raise UsageError(f"{path} holds no settings.")
    return found


def copy_profile(
    project: Path, scratch: Path, profiles_dir: Path | None, target: str | None
) -> Profile:
    """Write `scratch/profiles.yml`, whose databases are copies in `scratch`."""
    file = _profiles_file(project, profiles_dir)
    profiles = read_yaml(file)
    name = os.getenv("DBT_PROFILE") or read_yaml(project / "dbt_project.yml").get("profile")
    profile = _entry(profiles, _rendered(name), f"{file} has no profile")
    target = target or os.getenv("DBT_TARGET") or _rendered(profile.get("target", "default"))
    output = dict(_entry(profile.get("outputs"), target, f"The profile in {file} has no target"))
    if (adapter := _rendered(output.get("type"))) != "duckdb":
        raise UsageError(
            f"The target {shown(target)} uses the adapter {shown(adapter)}, and only dbt-duckdb "
            "can be imported. Add a duckdb target to the profile, and name it with --target."
        )
    if output.get("remote"):
        raise UsageError(_NOT_LOCAL)
    main = _copied(output.get("path") or ":memory:", project, scratch / "main")
    databases = {_catalog(main): main}
    attached = []
    for number, each in enumerate(output.get("attach") or ()):
        if not isinstance(each, dict) or "path" not in each:
            raise UsageError(f"In {file}, each database under `attach` needs a path.")
        kind = _rendered(each.get("type") or (each.get("options") or {}).get("type") or "duckdb")
        if kind.lower() != "duckdb":
            raise UsageError(f"The target attaches a {kind} database. Only DuckDB's are imported.")
        copy = _copied(each["path"], project, scratch / f"attached{number}")
        databases[_rendered(each.get("alias") or _catalog(copy))] = copy
        attached.append({**each, "path": str(copy)})
    # Files that the project reads from outside its folder are found from the original.
    settings = {"file_search_path": str(project), **(output.get("settings") or {}), "threads": 1}
    output |= {"path": str(main), "attach": attached, "settings": settings, "threads": 1}
    text = yaml.safe_dump({NAME: {"target": target, "outputs": {target: output}}})
    (scratch / "profiles.yml").write_text(text, "utf-8")
    return Profile(target, databases)


def _profiles_file(project: Path, given: Path | None) -> Path:
    """Where dbt would look, were it run in the project's folder."""
    named = given or os.getenv("DBT_PROFILES_DIR")
    folders = [Path(named)] if named else [project, Path.home() / ".dbt"]
    for folder in folders:
        if (folder / "profiles.yml").is_file():
            return folder / "profiles.yml"
    raise UsageError(f"There is no profiles.yml in {listed(folders)}. Name its --profiles-dir.")


def _entry(entries: Any, name: str, problem: str) -> Json:
    known = entries if isinstance(entries, dict) else {}
    if not isinstance(known.get(name), dict):
        raise UsageError(f"{problem} {shown(name)}. It has: {listed(known) or 'none'}.")
    found: Json = known[name]
    return found


def _rendered(value: object) -> str:
    def env_var(name: str, default: str | None = None) -> str:
        if (found := os.getenv(name, default)) is None:
            raise UsageError(f"The profile needs the environment variable {name}.")
        return found

    environment = SandboxedEnvironment()
    environment.filters |= {"as_text": str, "as_native": str}
    try:
        return environment.from_string(str(value)).render(env_var=env_var)
    except jinja2.TemplateError as error:
        raise UsageError(f"Cannot read {shown(value)} in the profile: {error}.") from None


def _copied(setting: object, project: Path, folder: Path) -> Path:
    """A database keeps its file's name, from which DuckDB takes the database's."""
    path = _rendered(setting)
    if path.startswith(":memory:"):
        path = str(folder / "memory.duckdb")
    elif _SCHEME.match(path):
        raise UsageError(_NOT_LOCAL)
    original = project / Path(path).expanduser()
    folder.mkdir()
    for file in filter(Path.is_file, (original, original.with_name(f"{original.name}.wal"))):
        if file.stat().st_size > MAX_COPIED_BYTES:
            raise UsageError(f"{file} is over {MAX_COPIED_BYTES // 1024**3} GiB. Use a sample.")
        try:
            shutil.copyfile(file, folder / file.name)
        except OSError as error:
            raise UsageError(f"Cannot copy {file}: {error.strerror or error}.") from None
    return folder / original.name


def _catalog(file: Path) -> str:
    return file.name.lstrip(".").partition(".")[0]
