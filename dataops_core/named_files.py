"""Tasks from users' files have a name of the user's choosing, given as `NAME=FILE`."""

import re
from collections.abc import Iterable

from dataops_core.errors import UsageError, shown

_NAME = re.compile(r"\w[\w.-]{0,63}")


def check_name(what: str, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f"Bad {what} name {shown(name)}. Use up to 64 letters, digits, '_', '-' and '.'."
        )


def by_name(flags: Iterable[str], flag: str, form: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for each in flags:
        name, _, value = (part.strip() for part in each.partition("="))
        if not name or not value:
            raise UsageError(f"Bad {flag} {shown(each)}. Write {flag} {form}.")
        if name in values:
            raise UsageError(f"Two {flag} flags are named {shown(name)}. Give each name once.")
        values[name] = value
    return values
