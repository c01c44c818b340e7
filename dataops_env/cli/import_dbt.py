"""`dataops import-dbt`."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dataops_env.cli import options as flags
from dataops_env.cli.output import note

if TYPE_CHECKING:
    from pipeline_debug_env.tasks.dbt.importing.importer import ImportReport


def import_dbt(
    project: Annotated[
        Path, typer.Argument(help="The folder of dbt_project.yml. It is only read.")
    ],
    output: Annotated[Path, typer.Option(metavar="PACK", help="The file to write.")],
    dbt_command: Annotated[
        str, typer.Option(metavar="COMMAND", help="Your dbt, with dbt-duckdb.")
    ] = "dbt",
    profiles_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of profiles.yml.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="The profile's duckdb target.")
    ] = None,
    variables: Annotated[
        str | None, typer.Option("--vars", metavar="YAML", help="As dbt's --vars.")
    ] = None,
    faults_per_kind: Annotated[
        int, typer.Option(min=1, help="Faults of each kind to look for. More take longer.")
    ] = 12,
    as_json: flags.JsonOption = False,
) -> None:
    """Build a copy of a dbt project, and store it as a pack for --dbt NAME=PACK."""
    from pipeline_debug_env.tasks.dbt.importing import importer

    with _progress() as progress:
        report = importer.import_dbt(
            project,
            output,
            dbt_command=dbt_command,
            profiles_dir=profiles_dir,
            target=target,
            variables=variables,
            faults_per_kind=faults_per_kind,
            progress=progress,
        )
    print(json.dumps(asdict(report), indent=2) if as_json else "\n".join(_lines(report, output)))


def _lines(report: "ImportReport", output: Path) -> Iterator[str]:
    yield (
        f"Wrote {output}: {report.models} models, {report.sources} sources and {report.tests} "
        f"tests, with {report.added_rows:,} rows added."
    )
    yield f"Verified {sum(report.faults.values())} faults of {len(report.faults)} kinds."
    for title, reasons in (
        ("Left out, with no faults", report.models_left_out),
        ("Tests left out", report.tests_left_out),
    ):
        if reasons:
            yield f"{title}:"
            yield from (f"  {name}: {reason}" for name, reason in reasons.items())
    yield f"Play it with: dataops serve --dbt {shlex.quote(f'{report.project}={output}')}"


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A line for each stage, and on a terminal a bar for the current one."""
    from rich.console import Console
    from rich.progress import Progress

    stages: list[str] = []
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=None)

        def tell(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages.append(stage)
                note(f"{stage}...")
                bar.reset(task)
            bar.update(task, description=stage, completed=done, total=total or 1)

        yield tell
