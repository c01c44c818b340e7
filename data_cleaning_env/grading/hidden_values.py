"""The true values that neither the dirty table nor its dictionary has reason to show."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from data_cleaning_env.grading.truth import Truth
from dataops_core.audit.search import SearchableText

# With fewer letters and digits, a value can turn up by chance.
_MIN_CHARS = 6
# Rules and users' notes may name some right values. Most of them would be the answer.
_MAX_EXAMPLES = 4


def hidden_values(truth: Truth, description: str) -> list[str]:
    columns = [column.unpack() for column in truth.start]
    visible = SearchableText(value for row in zip(*columns, strict=True) for value in row)
    truths: list[set[str]] = [set() for _ in columns]
    for column, values in enumerate(columns):
        for position, right, _ in truth.errors_in(column):
            values[position] = right
            truths[column].add(right)
    hidden = [
        value
        for values, wanted in zip(columns, truths, strict=True)
        for value in sorted(wanted & _unlisted(values))
        if sum(map(str.isalnum, value)) >= _MIN_CHARS and value not in visible
    ]
    rules = SearchableText([description])
    unnamed = [value for value in hidden if value not in rules]
    are_examples = len(hidden) - len(unnamed) <= max(_MAX_EXAMPLES, len(hidden) // 2)
    return unnamed if are_examples else hidden


def _unlisted(column: Sequence[str]) -> set[str]:
    """A dictionary lists a column's categories, and the ends of its range."""
    counts = Counter(filter(None, column))
    if 2 * len(counts) <= counts.total():
        return set()
    ends = {min(counts), max(counts)}
    with suppress(ValueError):
        ends |= {min(counts, key=float), max(counts, key=float)}
    return {value for value, count in counts.items() if count == 1} - ends
