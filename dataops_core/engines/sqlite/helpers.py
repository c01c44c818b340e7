"""The functions that the sandbox adds to SQLite's own."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import apsw
import re2
from rapidfuzz.distance import Levenshtein

from dataops_core.engines.sqlite import text as repairs
from dataops_core.errors import InvalidAction, shown

_LONGEST_PATTERN = 5000
_MOST_ANSWERS_KEPT = 20_000
_LONGEST_ANSWER_KEPT = 300
_MOST_TEMPLATES_KEPT = 100
# Such a pattern matches one character, whatever stands around it.
_CHARACTER_CLASS = re.compile(r"\[[^\[\]]+\]|\\[dDsSwW]|\\[pP](?:\w|\{\w+\})")
_GROUP_REFERENCE = re.compile(r"\\([0-9\\])")
_DOLLAR_REFERENCE = re.compile(r"\$([1-9])")
_UNICODE_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|.)")
_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?", re.IGNORECASE)


class Calls:
    """The helpers' code for one statement. Each pays for its work before doing it."""

    def __init__(self, charge: Callable[[int], None]) -> None:
        self.charge = charge
        self._patterns: dict[str, tuple[Any, int]] = {}
        # By pattern and replacement: the work that each use is charged, and the template.
        self._templates: dict[tuple[str, str], tuple[int, list[bytes | int]]] = {}
        self._layouts: set[str] = set()
        self._characters: dict[tuple[str, str], dict[str, str]] = {}
        # What another module's helper keeps from call to call, by its name.
        self.kept: dict[str, Any] = {}

    def regexp_like(self, text: str, pattern: str, flags: str = "") -> bool:
        return self._search(text.encode(), _flagged(pattern, flags)) is not None

    def regexp(self, pattern: str, text: str) -> bool:
        return self.regexp_like(text, pattern)

    def regexp_extract(self, text: str, pattern: str, group: str | None = None) -> str | None:
        groups = self._compiled(pattern)[0].groups
        number = min(groups, 1) if group is None else _group_number(group, groups)
        match = self._search(text.encode(), pattern)
        found = match and match[number]
        return None if found is None else found.decode()

    def regexp_replace(self, text: str, pattern: str, replacement: str, flags: str = "") -> str:
        pattern = _flagged(pattern, flags)
        if len(replacement) > 4 or not text or not _CHARACTER_CLASS.fullmatch(pattern):
            return self._replaced(text, pattern, replacement)
        # The usual way to see a column's shapes, which would otherwise search once a character.
        self.charge(2 + len(text) // 4)
        replaced = self._characters.setdefault((pattern, replacement), {})
        for char in set(text).difference(replaced):
            replaced[char] = self._replaced(char, pattern, replacement)
        return "".join(map(replaced.__getitem__, text))

    def _replaced(self, text: str, pattern: str, replacement: str) -> str:
        self.charge(3)
        template = self._template(pattern, replacement)
        source = text.encode()
        pieces: list[bytes] = []
        copied = start = 0
        while start <= len(source) and (match := self._search(source, pattern, start)):
            begin, end = match.span()
            start = end if end > begin else _next_character(source, end)
            if pieces and end == copied:
                continue  # As in RE2, an empty match cannot follow straight on another.
            pieces.append(source[copied:begin])
            for part in template:
                pieces.append(part if isinstance(part, bytes) else match[part] or b"")
                self.charge(1 + len(pieces[-1]) // 50)
            copied = end
        return b"".join([*pieces, source[copied:]]).decode()

    def _template(self, pattern: str, replacement: str) -> list[bytes | int]:
        """The replacement as its texts and the numbers of its groups."""
        if known := self._templates.get((pattern, replacement)):
            self.charge(known[0])
            return known[1]
        groups, spelled = self._compiled(pattern)[0].groups, replacement
        if groups and "$" in replacement and "\\" not in replacement:
            spelled = _DOLLAR_REFERENCE.sub(r"\\\1", replacement)
        self.charge(work := spelled.count("\\"))
        template: list[bytes | int] = [
            _group_number(part, groups) if place % 2 and part != "\\" else part.encode()
            for place, part in enumerate(_GROUP_REFERENCE.split(spelled))
            if part
        ]
        if len(replacement) <= _LONGEST_ANSWER_KEPT and len(self._templates) < _MOST_TEMPLATES_KEPT:
            self._templates[pattern, replacement] = work, template
        return template

    def parse_date(self, text: str, *layouts: str) -> str | None:
        for layout in layouts:
            if repairs.lacks_separators(text, layout):
                self.charge(1)
                continue
            # Python keeps five formats compiled, and forgets them all at the next.
            if layout not in self._layouts:
                self.charge(100)
                self._layouts = {layout} if len(self._layouts) > 5 else {layout, *self._layouts}
            self.charge(14)
            if parsed := repairs.parse_date(text, layout):
                return parsed
        return None

    def edit_distance(self, first: str, second: str) -> int:
        self.charge(len(first) * len(second) // 10_000)
        return Levenshtein.distance(first, second)

    def mend_encoding(self, text: str) -> str:
        self.charge(0 if text.isascii() else len(text))
        return repairs.mend_encoding(text)

    def _search(self, source: bytes, pattern: str, start: int = 0) -> Any:
        compiled, size = self._patterns.get(pattern) or self._compiled(pattern)
        self.charge(5 + (len(source) - start) * size // 400)
        return compiled.search(source, start)

    def _compiled(self, pattern: str) -> tuple[Any, int]:
        if pattern not in self._patterns:
            compiled = _compile(pattern)
            self.charge(50 + len(pattern) + compiled.programsize)
            self._patterns[pattern] = compiled, compiled.programsize
        return self._patterns[pattern]


def _flagged(pattern: str, flags: str) -> str:
    """Other databases need 'g' to replace every match, as is always done here."""
    if not flags:
        return pattern
    if flags.strip("gims"):
        raise InvalidAction(f"Bad flags {shown(flags)}. Use any of g, i, m and s.")
    modes = flags.replace("g", "")
    return f"(?{modes}){pattern}" if modes else pattern


def _compile(pattern: str) -> Any:
    if len(pattern) > _LONGEST_PATTERN:
        raise InvalidAction(f"A pattern may have {_LONGEST_PATTERN:,} characters at most.")
    options = re2.Options()
    options.log_errors = False
    options.max_mem = 2**19
    native = _UNICODE_ESCAPE.sub(lambda each: rf"\x{{{each[1]}}}" if each[1] else each[0], pattern)
    try:
        return re2.compile(native.encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")[:200]
        raise InvalidAction(
            f"Bad pattern {shown(pattern)}: {reason}. RE2 has no lookaround or backreferences."
        ) from None


def _group_number(group: str, groups: int) -> int:
    if not re.fullmatch("[0-9]{1,4}", group) or int(group) > groups:
        raise InvalidAction(f"The pattern has no group {shown(group)}: it has {groups}.")
    return int(group)


def _next_character(source: bytes, place: int) -> int:
    place += 1
    while place < len(source) and source[place] & 0xC0 == 0x80:
        place += 1
    return place


def _title(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text)


@dataclass(frozen=True, slots=True)
class Helper:
    signature: str
    description: str
    code: Callable[..., Any]
    # A last argument that other databases need, and so agents write, but that no brief need teach.
    takes_flags: bool = False

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    def install(self, connection: apsw.Connection, calls: Calls) -> None:
        connection.create_scalar_function(self.name, self._function(calls), deterministic=True)

    def _function(self, calls: Calls) -> Callable[..., Any]:
        """A closure, since SQLite calls it for each row and one frame is the least it can cost."""
        named = self.signature.count(",") + 1
        least = named - self.signature.count("?") - self.signature.count("...")
        most = sys.maxsize if "..." in self.signature else named + self.takes_flags
        charge, code = calls.charge, self.code
        answers: dict[tuple[str, ...], Any] = {}

        def call(*arguments: Any) -> Any:
            # Columns repeat their values, so most calls have been answered before.
            if arguments in answers:
                charge(2)
                return answers[arguments]
            if not least <= len(arguments) <= most:
                raise InvalidAction(f"Wrong number of arguments. Use {self.signature}.")
            try:
                chars = len("".join(arguments))
            except TypeError:
                if None in arguments:
                    charge(3)
                    return None
                # Answers are kept by text, since 1 and 1.0 are one key but two texts.
                arguments = tuple(map(_text, arguments))
                chars = sum(map(len, arguments))
            charge(4 + chars // 20)
            result = code(calls, *arguments)
            is_short = chars <= _LONGEST_ANSWER_KEPT and len(str(result)) <= _LONGEST_ANSWER_KEPT
            if is_short and len(answers) < _MOST_ANSWERS_KEPT:
                answers[arguments] = result
            return result

        return call


def _text(value: object) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def _of_text(function: Callable[[str], str]) -> Callable[[Calls, str], str]:
    return lambda _, text: function(text)


HELPERS = (
    Helper(
        "regexp_like(text, pattern)",
        "1 if the RE2 pattern is found",
        Calls.regexp_like,
        takes_flags=True,
    ),
    Helper("regexp(pattern, text)", "the same, written `text REGEXP pattern`", Calls.regexp),
    Helper(
        "regexp_replace(text, pattern, new)",
        r"replaces every match; \1 in new is a group",
        Calls.regexp_replace,
        takes_flags=True,
    ),
    Helper(
        "regexp_extract(text, pattern, group?)",
        "the first match (its group 1, if it has one), or NULL",
        Calls.regexp_extract,
    ),
    Helper(
        "parse_date(text, format, ...)",
        "YYYY-MM-DD by the first format that fits ('%d/%m/%Y', '%b %d, %y'), or NULL",
        Calls.parse_date,
    ),
    Helper("edit_distance(a, b)", "Levenshtein distance", Calls.edit_distance),
    Helper("unicode_lower(text)", "lower case, beyond ASCII too", _of_text(str.lower)),
    Helper("unicode_upper(text)", "upper case, beyond ASCII too", _of_text(str.upper)),
    Helper("unicode_title(text)", "a capital to start each word", _of_text(_title)),
    Helper("unicode_trim(text)", "trims every kind of space", _of_text(repairs.unicode_trim)),
    Helper(
        "squeeze_spaces(text)",
        "trims, and makes each run of any spaces one plain space",
        _of_text(repairs.squeeze_spaces),
    ),
    Helper(
        "mend_encoding(text)",
        "undoes a wrong decoding of UTF-8 (Ã¼ to ü)",
        Calls.mend_encoding,
    ),
)


def helper_help() -> str:
    """The helpers, one a line, for a brief."""
    return described(HELPERS)


def described(helpers: tuple[Helper, ...]) -> str:
    return "\n".join(f"- {each.signature}: {each.description}" for each in helpers)
