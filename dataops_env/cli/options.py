"""Flags that several commands share."""

from typing import Annotated

import typer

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
