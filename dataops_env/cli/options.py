"""Flags that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dataops_core.task import Task

TableOption = Annotated[
    list[str] | None,
    typer.Option(
        "--table",
        metavar="NAME=DIRTY,CLEAN",
        help="Add the task table:NAME from your files. With NAME=CLEAN, seeded dirt is injected.",
    ),
]
NotesOption = Annotated[
    list[str] | None,
    typer.Option("--notes", metavar="NAME=FILE", help="The data dictionary of a --table."),
]
UrlOption = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="Use this server, as in http://localhost:8000."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
TaskOption = Annotated[
    list[str] | None,
    typer.Option("--task", metavar="ID", help="A task's id, or 'all'. Repeat it for several."),
]
EpisodesOption = Annotated[int, typer.Option("--episodes", min=1, help="Episodes of each task.")]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, help="The first seed; with --split, the first index.")
]
SplitOption = Annotated[
    str | None, typer.Option("--split", metavar="NAME", help="train, test or transfer.")
]
ResetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="NAME=VALUE", help="A reset option, as in rows=500 or faults=a,b."
    ),
]
LogArgument = Annotated[Path, typer.Argument(help="A log written by 'dataops eval --log'.")]

_MODEL = "Language model"
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="The model to ask.", rich_help_panel=_MODEL),
]
BaseUrlOption = Annotated[
    str | None,
    typer.Option(
        "--base-url",
        envvar="OPENAI_BASE_URL",
        metavar="URL",
        help="An OpenAI-compatible endpoint. The key is read from OPENAI_API_KEY.",
        rich_help_panel=_MODEL,
    ),
]
ToolsOption = Annotated[
    bool,
    typer.Option(
        "--tools/--no-tools", help="Offer tools, or ask for plain JSON.", rich_help_panel=_MODEL
    ),
]
TemperatureOption = Annotated[
    float | None,
    typer.Option(
        "--temperature", min=0, help="The endpoint's own if unset.", rich_help_panel=_MODEL
    ),
]
MaxTokensOption = Annotated[
    int | None,
    typer.Option("--max-tokens", min=1, help="The longest reply.", rich_help_panel=_MODEL),
]
ExtraBodyOption = Annotated[
    str,
    typer.Option(
        "--extra-body",
        metavar="JSON",
        help='Further request fields, as in {"reasoning_effort": "low"}.',
        show_default=False,
        rich_help_panel=_MODEL,
    ),
]
TimeoutOption = Annotated[
    float,
    typer.Option(
        "--timeout", min=0.01, help="Seconds to wait for a reply.", rich_help_panel=_MODEL
    ),
]
RetriesOption = Annotated[
    int,
    typer.Option("--retries", min=0, help="Retries of a failed request.", rich_help_panel=_MODEL),
]


def read_tables(tables: list[str] | None, notes: list[str] | None) -> tuple["Task", ...]:
    """The tasks that --table and --notes name."""
    if not tables and not notes:
        return ()
    from data_cleaning_env.tasks.table.tasks import table_tasks

    return tuple(table_tasks(tables or [], notes or []))
