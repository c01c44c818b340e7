"""Columns of numbers set in fixed wording, such as `37 patients` or `7:10 a.m.`."""

import re
from collections import Counter
from dataclasses import dataclass

from rapidfuzz.distance import Hamming

from data_cleaning_env.agents.solver.forms import ExpectedForm
from data_cleaning_env.agents.solver.forms.numbers import read_amount
from data_cleaning_env.agents.solver.inference.quantities import unit_named

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_NUMBER_SLOT = "\0"
_MINUTES = f"{_NUMBER_SLOT}min"
_HOURS_AND_MINUTES = re.compile(
    r"([0-9]{1,3}) ?h(?:ou)?r?s?\.?(?: ?([0-9]{1,2}) ?m(?:in(?:ute)?s?)?\.?)?", re.IGNORECASE
)
_LETTERS_PER_TYPO = 4


def _frame(value: str) -> str:
    return _NUMBER.sub(_NUMBER_SLOT, value)


def _wording(frame: str) -> str:
    """What a frame says, however it is spaced, cased or dotted."""
    amount = read_amount(frame.replace(_NUMBER_SLOT, "1"))
    unit = amount and " " not in amount.unit and unit_named(amount.unit)
    return _NUMBER_SLOT + unit if unit else re.sub(r"[\s.]", "", frame.lower())


@dataclass(frozen=True)
class Frames(ExpectedForm):
    # The commonest first.
    usual: tuple[str, ...]

    def fits(self, value: str) -> bool:
        return _frame(value) in self.usual

    def mend(self, value: str) -> str | None:
        frame, numbers = _frame(value), _NUMBER.findall(value)
        if f"{frame}s" in self.usual or frame.removesuffix("s") in self.usual:
            return None
        matches = [each for each in self.usual if _wording(each) == _wording(frame)]
        matches = matches or [each for each in self.usual if _is_misspelling(frame, each)]
        if len(matches) == 1:
            words = matches[0].split(_NUMBER_SLOT)
            if len(words) == len(numbers) + 1:
                return "".join(map("".join, zip(words, [*numbers, ""], strict=True)))
        duration = _HOURS_AND_MINUTES.fullmatch(value)
        if duration and _wording(self.usual[0]) == _MINUTES:
            return self.usual[0].replace(
                _NUMBER_SLOT, str(int(duration[1]) * 60 + int(duration[2] or 0))
            )
        return None


def _is_misspelling(frame: str, usual: str) -> bool:
    """Codes and short words are left alone: `5 mg` is no typo for `5 kg`."""
    letters = sum(map(str.isalpha, usual))
    return (
        letters > _LETTERS_PER_TYPO
        and " " in usual
        and len(frame) == len(usual)
        and frame.find(_NUMBER_SLOT) == usual.find(_NUMBER_SLOT)
        and Hamming.distance(frame, usual) <= letters // _LETTERS_PER_TYPO
    )


def guess_frames(sample: Counter[str]) -> Frames | None:
    frames: Counter[str] = Counter()
    for value, count in sample.items():
        frames[_frame(value)] += count
    # Words without a number, such as "none tested", are neither for nor against a frame.
    framed = Counter({frame: count for frame, count in frames.items() if _NUMBER_SLOT in frame})
    usual: dict[str, str] = {}
    for frame, count in framed.most_common():
        if count >= 0.15 * framed.total() and re.search(r"[^\W\d]|[%$€£₹]", frame):
            usual.setdefault(_wording(frame), frame)
    covered = sum(framed[frame] for frame in usual.values())
    if framed.total() < 0.5 * sample.total() or covered < 0.6 * framed.total():
        return None
    if next(iter(usual)) == _MINUTES:
        return Frames((usual[_MINUTES],))  # Hours and minutes are then converted, however common.
    return Frames(tuple(usual.values()))
