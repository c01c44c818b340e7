"""Reads the number in a cell, however it is written."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from data_cleaning_env.records.dataset import Value

_PLACEHOLDER = re.compile(r"(-9{3,}|9{5,})\.0")
_ANGLE = re.compile(r"""(\d+)°(\d+)'(\d+)"([NSEW])""")
_DECIMALS = range(-3, 5)


class Written(NamedTuple):
    number: float
    # The unit that the cell names, if any.
    label: str = ""


def read_cell(cell: Value) -> Written | None:
    if cell is None or _PLACEHOLDER.fullmatch(str(cell)):
        return None
    if not isinstance(cell, str):
        return Written(cell)
    if angle := _ANGLE.fullmatch(cell):
        degrees = int(angle[1]) + int(angle[2]) / 60 + int(angle[3]) / 3600
        # To the thousandth, which is coarser than a second and as fine as the master.
        return Written(round(-degrees if angle[4] in "SW" else degrees, 3))
    number, _, label = cell.partition(" ")
    if "," in number:
        number = number.replace(".", "").replace(",", ".")
    return Written(float(number), label)


def decimals_of(numbers: Iterable[float]) -> int:
    """The fewest that write them all. -1 is tens."""
    distinct = set(numbers)
    fitting = (n for n in _DECIMALS if all(round(each, n) == each for each in distinct))
    return next(fitting, _DECIMALS[-1])
