"""A summary of one column, for `profile_column`."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, repeat

from data_cleaning_env.records.display import quoted, shortened
from dataops_core.schemas import Json

_VALUES_LISTED = 10
_PATTERNS_LISTED = 15
_VALUE_CHARS = 500
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")
_UPPER_RUN, _LOWER_RUN = re.compile("AA+"), re.compile("aa+")


class _Shapes(dict[int, str]):
    """For `str.translate`. Anything but an ASCII digit or a letter stands for itself."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        letter = "A" if char.isupper() else "a"
        self[code] = "9" if "0" <= char <= "9" else letter if char.isalpha() else char
        return self[code]


def profile(column: str, values: Iterable[str]) -> Json:
    """Values that are equally common stand in the order of their first rows. None holds a NUL."""
    counts = Counter(values)
    rows = counts.total()
    blanks = counts.pop("", 0)
    patterns = _patterns(counts)
    lengths = set(map(len, counts))
    return {
        "column": column,
        "rows": rows,
        "blanks": blanks,
        "distinct": len(counts),
        "commonest": _listed(counts, commonest=True),
        "rarest": _listed(counts, commonest=False),
        "distinct_patterns": len(patterns),
        "patterns": _both_ends(patterns),
        "min_length": min(lengths, default=0),
        "max_length": max(lengths, default=0),
        "numeric": _numeric(counts),
    }


def _listed(counts: Counter[str], commonest: bool) -> list[list[str | int]]:
    ranked = sorted(counts, key=counts.__getitem__, reverse=commonest)
    return [[shortened(value, _VALUE_CHARS), counts[value]] for value in ranked[:_VALUES_LISTED]]


def _patterns(counts: Counter[str]) -> list[list[str | int]]:
    # All values at once: a call costs more than a value's characters do.
    shapes = "\0".join(counts).translate(_Shapes())
    patterns = _LOWER_RUN.sub("a+", _UPPER_RUN.sub("A+", shapes)).split("\0") if counts else []
    totals = Counter(chain.from_iterable(map(repeat, patterns, counts.values())))
    examples = dict(zip(reversed(patterns), reversed(counts), strict=True))
    return [
        [shortened(pattern, _VALUE_CHARS), count, shortened(examples[pattern], _VALUE_CHARS)]
        for pattern, count in totals.most_common()
    ]


def _both_ends(patterns: list[list[str | int]]) -> list[list[str | int]]:
    """The commonest patterns show the rule, and the rarest its breaches."""
    if len(patterns) <= _PATTERNS_LISTED:
        return patterns
    rare = _PATTERNS_LISTED // 3
    return patterns[: _PATTERNS_LISTED - rare] + patterns[-rare:]


def _numeric(counts: Counter[str]) -> Json | None:
    plain = list(filter(_NUMBER.fullmatch, counts))
    repeats = map(repeat, map(float, plain), map(counts.__getitem__, plain))
    numbers = sorted(chain.from_iterable(repeats))
    if not numbers:
        return None
    median = numbers[(len(numbers) - 1) // 2]
    return {"count": len(numbers), "min": numbers[0], "median": median, "max": numbers[-1]}


def profile_text(profile: Json) -> str:
    lines = [f"Lengths: {profile['min_length']} to {profile['max_length']}."]
    if numeric := profile["numeric"]:
        template = "Plain numbers: {count}, from {min:.15g} to {max:.15g}, median {median:.15g}."
        lines.append(template.format_map(numeric))
    lines.append(f"Commonest: {_tallies(profile['commonest'])}")
    if profile["distinct"] > _VALUES_LISTED:
        lines.append(f"Rarest: {_tallies(profile['rarest'])}")
    listed, total = len(profile["patterns"]), profile["distinct_patterns"]
    which = "" if listed == total else f", cut to the commonest and rarest {listed} of {total}"
    lines.append(f"Patterns (9 a digit, A and a a letter, + more of them){which}:")
    lines += [
        f"{quoted(pattern)} x{count}, such as {quoted(example)}"
        for pattern, count, example in profile["patterns"]
    ]
    return "\n".join(lines)


def _tallies(entries: list[tuple[str, int]]) -> str:
    return ", ".join(f"{quoted(value)} x{count}" for value, count in entries)
