"""Stray characters and placeholders, in a column about which nothing is known."""

from collections import Counter

from data_cleaning_env.agents.solver.forms import ExpectedForm, TextForm
from data_cleaning_env.agents.solver.text import (
    decoded,
    is_placeholder,
    may_be_placeholder,
    unwrapped,
)
from dataops_core.engines.sqlite.text import squeeze_spaces, unicode_trim

# Longer values are prose, whose inner spacing is left as written.
_PROSE_CHARS = 60
# What half of a column does is its convention.
_CONVENTION = 0.5
# A value that is written the same odd way this often, and never otherwise, is meant.
_SETTLED_COUNT = 3


def tidied(counts: Counter[str]) -> dict[str, str]:
    repairs = {value: new for value in counts if (new := decoded(value)) != value}
    spaced = {}
    for value, count in counts.items():
        text = repairs.get(value, value)
        new = squeeze_spaces(text) if len(text) < _PROSE_CHARS else unicode_trim(text)
        if new in counts or count < _SETTLED_COUNT or not new:
            bare = unwrapped(new)
            new = (
                bare if bare in counts or new[:1] == "=" or not any(map(str.islower, bare)) else new
            )
            if new != text:
                spaced[value] = new
    if sum(counts[value] for value in spaced) < _CONVENTION * counts.total():
        repairs.update(spaced)
    return repairs


def blanked(values: list[str], form: ExpectedForm | None) -> dict[str, str]:
    """Among words, `None` or `NA` may be meant, unless the column has other placeholders too."""
    counts = Counter(values)
    suspects = [value for value in counts if value and may_be_placeholder(value)]
    if form is not None and not isinstance(form, TextForm):
        return {value: "" for value in suspects if not form.fits(value)}
    certain = list(filter(is_placeholder, suspects))
    if certain and len(suspects) > 2:
        return dict.fromkeys(suspects, "")
    # One placeholder in a column with no blanks is how that column says "does not apply".
    return dict.fromkeys(certain, "") if counts[""] or len(certain) > 1 else {}
