"""What a kind of table is. Each kind is one module of `domains/`."""

from collections.abc import Callable
from dataclasses import dataclass

from data_cleaning_env.tasks.generated.dictionary import Dictionary
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.sampler import Sampler


@dataclass(frozen=True)
class Domain:
    # Completes "This table is ...".
    subject: str
    dictionary: Dictionary
    # Columns in the dictionary's order, which keep all its rules. No two rows share a key.
    make: Callable[[Sampler], ColumnValues]
