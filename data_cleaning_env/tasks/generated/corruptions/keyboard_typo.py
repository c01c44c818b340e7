import random

from data_cleaning_env.tasks.generated.corruption import Misspelling, Rewriter
from data_cleaning_env.tasks.generated.typos import mistyped


class KeyboardTypo(Misspelling):
    """A letter is missed, doubled, out of turn or from the next key."""

    repair = "Take the nearest listed value, or the value that the rest of its group has."

    def misspeller(self, values: list[str], rng: random.Random) -> Rewriter:
        return lambda value: mistyped(value, rng)


CORRUPTION = KeyboardTypo()
