import random

from data_cleaning_env.tasks.generated.corruption import Misspelling, Rewriter
from data_cleaning_env.tasks.generated.draft import Scope

_SHORTEST = 4


class TruncatedText(Misspelling):
    """One system's field is too narrow, and cuts values short."""

    repair = (
        "Take the one listed value that it begins, or the value that the rest of its group has."
    )
    scope = Scope.SOURCE

    def misspeller(self, values: list[str], rng: random.Random) -> Rewriter:
        width = max(_SHORTEST, len(rng.choice(values)) - rng.randint(2, 4))
        return lambda value: value[:width].rstrip()


CORRUPTION = TruncatedText()
