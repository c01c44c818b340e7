"""Names and strings in standard SQL, which every engine reads."""


def quote_name(name: str) -> str:
    """An SQL identifier.

    Args:
        name: Any text.
    """
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    """An SQL string literal.

    Args:
        text: Any text.
    """
    return "'" + text.replace("'", "''") + "'"
