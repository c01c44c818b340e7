import random
import re

from data_cleaning_env.tasks.generated.corruption import Rewrite, Rewriter
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.forms import Code

_SEPARATOR = re.compile("[^0-9A-Za-z]+")


class CodeFormat(Rewrite):
    """A phone number or a reference is written with other separators, or with none."""

    repair = "Fill the column's pattern with the value's letters and digits."
    format_only = True

    def fits(self, column: Column, dictionary: Dictionary) -> bool:
        form = column.form
        return (
            isinstance(form, Code)
            and re.fullmatch(r"[\w#@]+([-. /][\w#@]+)+", form.mask, re.ASCII) is not None
        )

    def rewriter(self, column: Column, rng: random.Random) -> Rewriter:
        def rewrite(value: str) -> str:
            first, *rest = parts = _SEPARATOR.split(value)
            layouts = [separator.join(parts) for separator in ("", " ", ".", "/")]
            if len(parts) == 3 and first.isdigit():
                layouts.append(f"({first}) {'-'.join(rest)}")
            return rng.choice(layouts)

        return rewrite


CORRUPTION = CodeFormat()
