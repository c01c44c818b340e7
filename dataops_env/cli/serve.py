"""`dataops serve`, whose flags are the server's settings."""

import inspect
from typing import Annotated, Any

import typer
from pydantic import ByteSize
from pydantic.fields import FieldInfo

from dataops_env.cli.options import with_parameters
from dataops_env.file_tasks import flag_forms
from dataops_env.server.settings import Settings, load_settings


def serve(**flags: Any) -> None:
    """Serve every environment. Each flag is also a DATAOPS_* variable."""
    settings = load_settings(**flags)
    from dataops_env.server.launch import launch  # FastAPI is slow to import for --help

    launch(settings)


def _shown_default(field: FieldInfo) -> str:
    default = field.get_default(call_default_factory=True)
    if isinstance(default, ByteSize):
        return default.human_readable().replace(".0", "")
    if isinstance(default, bool):
        return "on" if default else "off"
    return "" if default in (None, []) else str(default)


def _flag(name: str, field: FieldInfo) -> inspect.Parameter:
    """None stands for a flag not given, which leaves the setting to its variable."""
    is_size = field.annotation is ByteSize
    kind: Any = str if is_size else field.annotation
    option = typer.Option(
        help=field.description,
        show_default=_shown_default(field) or False,
        metavar="SIZE" if is_size else flag_forms().get(name),
    )
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


with_parameters(serve, [_flag(name, field) for name, field in Settings.model_fields.items()])
