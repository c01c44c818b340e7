"""DuckDB's types, by what can be done with them."""


def is_number(kind: str) -> bool:
    return is_integer(kind) or (
        _is_scalar(kind) and kind.startswith(("DECIMAL", "FLOAT", "DOUBLE"))
    )


def is_integer(kind: str) -> bool:
    return kind.endswith(("INT", "INTEGER"))


def is_time(kind: str) -> bool:
    return _is_scalar(kind) and kind.startswith(("DATE", "TIMESTAMP"))


def is_text(kind: str) -> bool:
    return kind == "VARCHAR"


def _is_scalar(kind: str) -> bool:
    return not kind.endswith("]")
