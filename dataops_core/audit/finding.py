"""What a check found."""

from dataclasses import dataclass
from typing import Literal

# "unclear": the mean misses its target, but too few episodes were played to be sure.
# "no target": measured, for a task that promises nothing here.
Verdict = Literal["pass", "FAIL", "unclear", "no target"]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    detail: str
