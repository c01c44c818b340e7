"""Values and rows as text for a language model: exact where they fit, and cut openly where not."""

import json
from collections.abc import Sequence

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# Values are not cut shorter than this while dropping rows can make room.
_READABLE_CHARS = 300
_NOTE_CHARS = 200


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…[cut: {len(text) - most} more]"


def as_json(value: object) -> str:
    """JSON in which letters stand as they are, and invisible characters are spelt out."""
    text = _encode(value)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def quoted(value: str, most: int = 80) -> str:
    return as_json(shortened(value, most))


def rows_text(columns: Sequence[str], rows: Sequence[Sequence[object]], most: int) -> str:
    """The header and then the rows, a JSON array each, in at most this many characters."""
    lines = [_line(columns, _READABLE_CHARS, most // 2)]
    room = most - _NOTE_CHARS - len(lines[0])
    value_chars = max(_READABLE_CHARS, room // max(1, len(rows) * len(columns)))
    for row in rows:
        line = _line(row, value_chars, room if len(lines) == 1 else most)
        room -= len(line) + 1
        if room < 0:
            shown = len(lines) - 1
            lines.append(f"[cut: {shown} of these {len(rows)} rows fit here. Ask for the rest.]")
            break
        lines.append(line)
    return "\n".join(lines)


def _line(values: Sequence[object], value_chars: int, most: int) -> str:
    line = as_json(values)
    if len(line) > min(value_chars, most - 1):
        line = as_json([shortened(v, value_chars) if isinstance(v, str) else v for v in values])
    return line if len(line) < most else shortened(line, most - 40)
