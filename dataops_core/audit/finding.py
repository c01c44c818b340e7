"""What a check found."""

from dataclasses import dataclass
from typing import Literal

# "unclear": the mean misses its target, but too few episodes were played to be sure.
# "no target": measured, for a task that promises nothing here.
# "known": a shortcut pays, within the ceiling that its task version states.
Verdict = Literal["pass", "FAIL", "unclear", "no target", "known"]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    detail: str
