"""Identifiers, phone numbers and postcodes: values with a fixed pattern."""

import re

from data_cleaning_env.agents.solver.forms.base import LOOKALIKE_DIGITS, ExpectedForm

_SLOTS = {"#": "[0-9]", "@": "[A-Z]"}
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]+)?[Ee]\+[0-9]+")


class CodeForm(ExpectedForm):
    """In the mask, # is a digit, @ a capital letter, and anything else stands for itself."""

    def __init__(self, mask: str) -> None:
        self.mask = mask
        self._pattern = re.compile("".join(_SLOTS.get(each) or re.escape(each) for each in mask))
        self._size = sum(map(_is_content, mask))

    def fits(self, value: str) -> bool:
        return self._pattern.fullmatch(value) is not None

    def mend(self, value: str) -> str | None:
        if _SCIENTIFIC.fullmatch(value):
            return ""  # A spreadsheet has rounded its digits away.
        if value.isdigit() and not self.mask.strip("#"):
            value = value.zfill(self._size)
        return self.refill(value)

    def refill(self, value: str) -> str | None:
        """Fill the mask's slots with the value's letters and digits."""
        content = list(filter(str.isalnum, value))
        if len(content) != self._size:
            return None
        given = iter(content)
        filled = "".join(_in_slot(next(given), at) if _is_content(at) else at for at in self.mask)
        return filled if self.fits(filled) else None


def _is_content(slot: str) -> bool:
    return slot in _SLOTS or slot.isalnum()


def _in_slot(character: str, slot: str) -> str:
    if slot == "#" or slot.isdigit():
        return character.translate(LOOKALIKE_DIGITS)
    return character.lower() if slot.islower() else character.upper()
