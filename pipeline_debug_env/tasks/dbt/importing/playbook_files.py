"""Reads a project's `incidents.yml` and `handbook/`, if it has them."""

from pathlib import Path

from pydantic import ValidationError

from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.dbt.importing.profile import read_yaml
from pipeline_debug_env.tasks.dbt.pack.playbook import Playbook


def read_playbook(project: Path) -> Playbook | None:
    file = project / "incidents.yml"
    if not file.is_file():
        return None
    try:
        pages = sorted((project / "handbook").glob("*.md"))
        handbook = {page.stem.lower(): page.read_text("utf-8-sig") for page in pages}
        return Playbook.model_validate({**read_yaml(file), "handbook": handbook})
    except UnicodeDecodeError:
        raise UsageError(f"Save the pages in {project / 'handbook'} as UTF-8.") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(
            f"{file}, at {'.'.join(map(str, first['loc']))}: {first['msg']}."
        ) from None
