"""How commands end when the user asked for something wrong: one line, and no traceback."""

import io
import sys

import typer

from dataops_core.errors import UsageError

FAILED = 1
MISUSED = 2
INTERRUPTED = 130


class App(typer.Typer):
    def __call__(self, *args: object, **kwargs: object) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Tables hold names that an ASCII or Windows console cannot encode.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().__call__(*args, **kwargs)
        except UsageError as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(MISUSED)


def new_app(description: str | None = None) -> App:
    return App(
        help=description,
        no_args_is_help=description is not None,
        add_completion=False,
        # Tracebacks with locals would print API keys.
        pretty_exceptions_enable=False,
    )
